#include <doctest/doctest.h>

#include "fixture/server.hpp"

using namespace freshet;
using namespace freshet::engine;
using namespace freshet::fixture;
using enum IteratorRequest::Type;
using storage::Space;

TEST_ON_BOTH("the sweep trims old records in bounded batches, and keeps the rest") {
  World world(backend);
  Server writer(world);
  writer.create();
  writer.put_many(500);
  world.clock.advance(23h);
  writer.put(item("young"));
  Server sweeper(world);
  CHECK(sweeper.run(engine::enforce_retention).records_trimmed == 0);

  world.clock.advance(2h);
  CHECK(sweeper.run(engine::enforce_retention).records_trimmed == 500);
  CHECK(sweeper.store.largest_batch() <= engine::rows_per_step + 2);
  CHECK(writer.events() == Strings{"INSERT"});
  CHECK(writer.scan().size() == 501);
}

TEST_ON_BOTH("only a position that lost a record is trimmed") {
  World world(backend);
  Server server(world, {.retention = 5min});
  const StreamArn stream = *server.create().latest_stream;
  const ShardId shard = server.shards(stream)[0].id;
  std::string before_any = server.iterator(stream, shard, Latest);
  world.clock.advance(6min);
  server.run(engine::enforce_retention);

  server.put(item("old"));
  std::string missed = before_any;
  const std::string old_number = server.drain(before_any).at(0).sequence_number;
  world.clock.advance(6min);
  server.put(item("new"));
  server.run(engine::enforce_retention);

  CHECK(outcome_of([&] { server.drain(missed); }) == "TrimmedDataAccessException");
  CHECK(outcome_of([&] { server.iterator(stream, shard, AtSequenceNumber, old_number); }) ==
        "TrimmedDataAccessException");
  for (std::string sound :
       {before_any, server.iterator(stream, shard, AfterSequenceNumber, old_number),
        server.iterator(stream, shard, TrimHorizon)}) {
    CHECK(server.drain(sound).at(0).key == "new");
  }
}

TEST_ON_BOTH(
    "a deleted table's shards go once they are empty and have been closed for the window") {
  World world(backend);
  Server server(world, {.shards = 4});
  const TableDescription table = server.create();
  server.put(item("a"));
  world.clock.advance(20h);
  server.drop();

  server.engine.jobs().run_all();
  CHECK(server.records(*table.latest_stream).size() == 1);
  world.clock.advance(23h);
  CHECK(server.engine.jobs().run_all().records_trimmed == 1);
  CHECK(server.shards(*table.latest_stream).size() == 4);

  world.clock.advance(2h);
  CHECK(server.engine.jobs().run_all().shards_reclaimed == 4);
  CHECK(outcome_of([&] { server.shards(*table.latest_stream); }) == "ResourceNotFoundException");
  CHECK(world.rows_of(table.id).empty());
}

TEST_ON_BOTH("shards stay while a record does, even if the clock was set back before they closed") {
  World world(backend);
  Server server(world, {.shards = 4});
  const StreamArn stream = *server.create().latest_stream;
  server.put(item("a"));
  world.clock.advance(-48h);
  server.drop();
  world.clock.advance(49h);
  CHECK(server.engine.jobs().run_all().shards_reclaimed == 0);
  CHECK(server.records(stream).size() == 1);
}

TEST_ON_BOTH("a table's unused shards stay, while it is being created too") {
  World world(backend);
  Server server(world, {.shards = 4, .retention = 1s, .control_plane_delay = 1h});
  const TableId id = server.create().id;
  for (const Status status : {Status::Creating, Status::Active}) {
    world.clock.advance(59min);
    CHECK(server.describe().status == status);
    server.engine.jobs().run_all();
    CHECK(world.count(Space::Shards, id.text()) == 4);
  }
  server.put(item("a"));
  CHECK(server.events() == Strings{"INSERT"});
}

TEST_ON_BOTH("200 cycles of create, write and delete leave no row") {
  World world(backend);
  Server server(world);
  const std::size_t rows = world.row_count();
  for (int cycle = 0; cycle < 200; ++cycle) {
    server.arn.table = TableName("table " + std::to_string(cycle % 50));
    TableSpec spec = usual_spec();
    spec.indexes = {index_on_v()};
    spec.expiry_attribute = "ttl";
    server.create(spec);
    server.put(item("a", 1, world.clock.now() + 100h));
    server.drop();
  }
  CHECK(world.row_count() > rows);
  world.clock.advance(25h);
  server.engine.jobs().run_all();
  CHECK(world.row_count() == rows);
}

TEST_ON_BOTH("a sweep obeys a retention that was raised after it looked") {
  World world(backend);
  Server server(world);
  server.create();
  server.put(item("a"));
  world.clock.advance(25h);
  server.store.once(Point::BeforeLock, [&] { Server(world).tag("freshet:retention", "2d"); });
  CHECK(server.run(engine::enforce_retention).records_trimmed == 0);
  world.clock.advance(24h);
  CHECK(server.run(engine::enforce_retention).records_trimmed == 1);
}

TEST_ON_BOTH("shards roll over after their lifetime, idle or not") {
  World world(backend);
  Server server(world);
  const StreamArn stream = *server.create().latest_stream;
  for (std::size_t generations = 1; generations <= 3; ++generations) {
    world.clock.advance(4h - 1s);
    server.run(engine::roll_over_shards);
    CHECK(server.shards(stream).size() == generations);
    world.clock.advance(1s);
    server.run(engine::roll_over_shards);
    const auto shards = server.shards(stream);
    REQUIRE(shards.size() == generations + 1);
    CHECK(shards.back().parent == shards[generations - 1].id);
    CHECK(shards[generations - 1].ending_sequence_number ==
          shards[generations - 1].starting_sequence_number);
  }
  world.clock.advance(100h);
  Server(world, {.shard_lifetime = 0s}).run(engine::roll_over_shards);
  CHECK(server.shards(stream).size() == 4);
}

TEST_ON_BOTH("an idle table's shards do not pile up, and a write restores the pace") {
  World world(backend);
  Server server(world, {.shard_lifetime = 1min, .retention = 1h});
  const StreamArn stream = *server.create().latest_stream;
  for (int minute = 0; minute < 180; ++minute) {
    world.clock.advance(1min);
    server.engine.jobs().run_all();
    REQUIRE(server.shards(stream).size() <= 10);
  }
  server.put(item("a"));
  const ShardId written = server.shards(stream).back().id;
  world.clock.advance(1min);
  server.engine.jobs().run_all();
  CHECK(server.shards(stream).back().parent == written);
}

TEST_ON_BOTH("advancing the clock sweeps only once the sweep's interval has passed") {
  World world(backend);
  Server server(world, {.retention = 1min});
  server.create();
  server.engine.jobs().run_all();
  server.put(item("a"));
  CHECK(server.engine.advance_clock(59min) == world.clock.now() + 59min);
  CHECK(server.events().size() == 1);
  server.engine.advance_clock(1min);
  CHECK(server.events().empty());
}
