#include <algorithm>

#include <doctest/doctest.h>

#include "fixture/server.hpp"

using namespace freshet;
using namespace freshet::engine;
using namespace freshet::fixture;
using storage::Space;

TEST_ON_BOTH("an item expires at its instant, whatever restarts come between") {
  World world(backend);
  Server server(world);
  const TableId id = server.create().id;
  server.change(enable_expiry);
  server.put(item("a", 1, world.clock.now() + 1h));
  world.clock.advance(1h - 1s);
  CHECK(Server(world).run(engine::expire_items).items_expired == 0);
  world.clock.advance(1s);
  CHECK(Server(world).run(engine::expire_items).items_expired == 1);

  const Record removal = server.records(server.stream()).at(1);
  CHECK(removal.event == "REMOVE");
  CHECK(removal.by_expiry);
  CHECK(removal.old_image == item("a", 1, world.clock.now()));
  CHECK(world.count(Space::Expiries, id.text()) == 0);
}

TEST_ON_BOTH("expiry spares an item that changed after the job saw it due") {
  World world(backend);
  Server server(world);
  Server rival(world);
  const TableId id = server.create().id;
  server.change(enable_expiry);
  server.put(item("a", 0, world.clock.now() + 1h));
  world.clock.advance(2h);

  std::function<void()> change;
  Strings at_once{"INSERT", "MODIFY"};
  Strings in_the_end = at_once;
  SUBCASE("raised") {
    change = [&] { rival.put(item("a", 0, world.clock.now() + 1h)); };
    in_the_end.emplace_back("REMOVE");
  }
  SUBCASE("removed") {
    change = [&] { rival.put(item("a")); };
  }
  SUBCASE("deleted") {
    change = [&] { rival.erase("a"); };
    at_once = in_the_end = {"INSERT", "REMOVE"};
  }
  SUBCASE("turned off") {
    change = [&] { rival.change([](TableSpec& spec) { spec.expiry_attribute.reset(); }); };
    at_once = in_the_end = {"INSERT"};
  }
  server.store.once(Point::BeforeLock, change);
  CHECK(server.run(engine::expire_items).items_expired == 0);
  CHECK(server.events() == at_once);

  world.clock.advance(1h);
  server.engine.jobs().run_all();
  CHECK(server.events() == in_the_end);
  CHECK(world.count(Space::Expiries, id.text()) == 0);
}

TEST_ON_BOTH("enabling expiry covers the items already there, in bounded batches") {
  World world(backend);
  Server writer(world);
  writer.create();
  writer.put_many(500, world.clock.now() - 1h);
  writer.put(item("later", 0, world.clock.now() + 1h));
  writer.change(enable_expiry);

  Server server(world);
  CHECK(server.engine.jobs().run_all().items_expired == 500);
  // Each takes its row and its entry, and adds a record.
  CHECK(server.store.largest_batch() <= 3 * engine::rows_per_step + 3);
  CHECK(server.scan().size() == 1);
}

TEST_ON_BOTH("only a believable number of seconds is an expiry") {
  World world(backend);
  Server server(world);
  server.create();
  server.change(enable_expiry);
  const std::string past = std::to_string(micros_of(world.clock.now()) / 1'000'000 - 60);
  const auto put = [&](const std::string& key, Value expiry) {
    Item expiring = item(key);
    expiring.set("ttl", std::move(expiry));
    server.put(expiring);
  };
  put("text", Value(past));
  for (const std::string& number : Strings{"0", "-5", "1e100", past + "000", "1000000000"}) {
    put(number, Value(Number::parse(number)));
  }
  put("fraction", Value(Number::parse(past + ".5")));
  CHECK(server.run(engine::expire_items).items_expired == 1);
  CHECK(server.records(server.stream()).back().key == "fraction");
}

TEST_ON_BOTH("with nothing due, the job scans no table and takes no lock") {
  World world(backend);
  Server server(world);
  server.create();
  server.change(enable_expiry);
  server.put_many(50, world.clock.now() + 1h);
  server.store.once(Point::BeforeLock, [] {});
  server.run(engine::expire_items);
  CHECK(server.store.disarm(Point::BeforeLock));
  CHECK(server.store.scans(Space::Expiries) + server.store.scans(Space::Items) == 0);
  CHECK(server.store.rows_scanned(Space::Deadlines) == 0);
}

TEST_ON_BOTH("a backfill is right under writes and across a crash") {
  World world(backend);
  Server rival(world);
  const TableId id = rival.create().id;
  rival.put_many(400);
  rival.change([](TableSpec& spec) { spec.indexes = {index_on_v()}; });
  {
    Server server(world);
    server.store.once(
        Point::BeforeLock,
        [&] {
          for (int i = 0; i < 40; ++i) {
            rival.put(item("item " + std::to_string(i), -i));
            rival.erase("item " + std::to_string(100 + i));
            rival.put(item("new " + std::to_string(i), i));
          }
          server.store.once(Point::AfterCommit, [&] { server.store.crash(); });
        },
        1);
    CHECK_THROWS(server.run(engine::backfill));
  }
  CHECK(rival.describe().indexes.at(0).status == Status::Creating);
  CHECK(outcome_of([&] { rival.scan("by_v"); }) == "ValidationException");

  Server(world).run(engine::backfill);
  const TableDescription table = rival.describe();
  CHECK(table.indexes[0].status == Status::Active);
  CHECK(table.indexes[0].usage == table.usage);
  CHECK(std::ranges::is_permutation(rival.scan("by_v"), rival.scan()));

  rival.change([](TableSpec& spec) { spec.indexes.clear(); });
  rival.run(engine::backfill);
  CHECK(world.count(Space::IndexEntries, id.text()) == 0);
}

TEST_ON_BOTH("a TTL set by the wall clock falls due early, however far the clock was advanced") {
  World world(backend);
  Server server(world);
  server.create();
  server.change(enable_expiry);
  server.engine.advance_clock(std::chrono::years(20));
  server.put(item("a", 0, world.clock.now() + 1h));
  CHECK(server.run(engine::expire_items).items_expired == 1);
}

TEST_ON_BOTH("expiry outpaces writers who add due items before each of its steps") {
  World world(backend);
  Server server(world);
  server.create();
  server.change(enable_expiry);
  int steps = 0;
  std::function<void()> write_more = [&] {
    server.put_many(200, world.clock.now() - 1h, std::to_string(steps));
    if (++steps < 10) server.store.once(Point::BeforeLock, write_more);
  };
  server.put_many(200, world.clock.now() - 1h);
  server.store.once(Point::BeforeLock, write_more);
  server.run(engine::expire_items);
  CHECK(steps < 10);
  CHECK(server.scan().empty());
}

TEST_ON_BOTH("long work lets in a table that falls due meanwhile") {
  World world(backend);
  Server server(world);
  server.create();
  server.change(enable_expiry);
  server.put(item("a", 0, world.clock.now()));
  Server other(world);
  other.arn.table = TableName("other");
  const TableId late = other.create().id;
  other.change(enable_expiry);
  other.put(item("a", 0, world.clock.now() + 1h));

  std::stop_source stop;
  engine::Tally tally;
  int steps = 0;
  engine::Run(server.context(), tally, stop.get_token())
      .for_each_due(Deadline::Expiry, [&](const TableId& id, Instant) {
        world.clock.advance(1h);
        if (id == late || ++steps == 1000) stop.request_stop();
        return true;
      });
  CHECK(steps < 100);
}
