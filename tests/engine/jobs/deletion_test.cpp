#include <future>

#include <doctest/doctest.h>

#include "fixture/server.hpp"

using namespace freshet;
using namespace freshet::engine;
using namespace freshet::fixture;
using storage::Space;

namespace {

// A table that delete-on-empty is about to take.
struct Idle {
  explicit Idle(Backend backend) : world(backend) {
    TableSpec spec = usual_spec();
    spec.tags["freshet:delete-on-empty"] = "1h";
    server.create(spec);
    world.clock.advance(1h);
  }

  std::size_t check() { return server.run(engine::delete_empty_tables).tables_deleted; }
  bool exists() {
    return outcome_of([&] { rival.describe(); }) == "OK";
  }

  World world;
  Server server{world};
  Server rival{world};
};

}  // namespace

TEST_ON_BOTH("DeleteTable touches no item, and the purge follows in bounded batches") {
  World world(backend);
  Server writer(world);
  const TableId id = writer.create().id;
  writer.put_many(500);

  Server server(world);
  server.drop();
  CHECK(server.store.scans(Space::Items) == 0);
  CHECK(world.count(Space::Items, id.text()) == 500);
  server.run(engine::purge);
  CHECK(world.count(Space::Items, id.text()) == 0);
  CHECK(server.store.largest_batch() <= engine::rows_per_step + 3);
}

TEST_ON_BOTH("a purge has one owner, and a sweep takes it over") {
  World world(backend);
  Server owner(world);
  Server other(world);
  const TableId id = owner.create().id;
  owner.put_many(500);
  owner.drop();
  const auto items_left = [&] { return world.count(Space::Items, id.text()); };
  other.run(engine::purge);
  CHECK(items_left() == 500);

  owner.store.once(Point::BeforeLock, [&] { other.run(engine::take_over_purges); }, 1);
  owner.run(engine::purge);
  CHECK(items_left() == 500 - engine::rows_per_step);

  other.store.once(Point::AfterCommit, [&] { other.store.crash(); });
  CHECK_THROWS(other.run(engine::purge));
  CHECK(items_left() == 500 - 2 * engine::rows_per_step);
  Server(world).engine.jobs().run_all();
  CHECK(items_left() == 0);
}

TEST_ON_BOTH("a name stays taken while its table is DELETING, across a restart too") {
  World world(backend);
  {
    Server server(world, {.control_plane_delay = 10s});
    server.create();
    world.clock.advance(10s);
    server.drop();
  }
  Server restarted(world);
  restarted.engine.jobs().run_all();
  CHECK(restarted.describe().status == Status::Deleting);
  CHECK(outcome_of([&] { restarted.create(); }) == "ResourceInUseException");
  CHECK(outcome_of([&] { restarted.put(item("a")); }) == "ResourceNotFoundException");

  world.clock.advance(10s);
  CHECK(restarted.engine.catalog().list_tables(restarted.arn.owner, {}, 10).empty());
  const TableId id = restarted.create().id;
  restarted.engine.jobs().run_all();
  CHECK(restarted.describe().id == id);
}

TEST_ON_BOTH("delete-on-empty waits for no items, no records and no write") {
  Idle idle(backend);
  Server& server = idle.server;
  server.put(item("a"));
  idle.world.clock.advance(30h);
  CHECK(server.engine.jobs().run_all().tables_deleted == 0);

  server.erase("a");
  idle.world.clock.advance(23h);
  CHECK(server.engine.jobs().run_all().tables_deleted == 0);
  idle.world.clock.advance(90min);
  server.erase("nothing");
  CHECK(server.engine.jobs().run_all().tables_deleted == 0);
  CHECK(server.events().empty());

  idle.world.clock.advance(1h - 1s);
  CHECK(idle.check() == 0);
  idle.world.clock.advance(1s);
  CHECK(idle.check() == 1);
  CHECK_FALSE(idle.exists());
}

TEST_ON_BOTH("delete-on-empty yields to whatever takes the lock first") {
  Idle idle(backend);
  std::function<void()> first;
  bool survives = true;
  SUBCASE("a write") {
    first = [&] { idle.rival.put(item("a")); };
  }
  SUBCASE("a write that changes nothing") {
    first = [&] { idle.rival.erase("a"); };
  }
  SUBCASE("a removed tag") {
    first = [&] { idle.rival.change([](TableSpec& spec) { spec.tags.clear(); }); };
  }
  SUBCASE("deletion protection") {
    first = [&] { idle.rival.change([](TableSpec& spec) { spec.deletion_protection = true; }); };
  }
  SUBCASE("a DeleteTable") {
    first = [&] { idle.rival.drop(); };
    survives = false;
  }
  idle.server.store.once(Point::BeforeLock, first);
  CHECK(idle.check() == 0);
  CHECK_FALSE(idle.server.store.disarm(Point::BeforeLock));
  CHECK(idle.exists() == survives);
}

TEST_ON_BOTH("a write that commits during delete-on-empty's check keeps the table") {
  Idle idle(backend);
  std::promise<void> checking;
  std::future<std::size_t> deleted;
  idle.server.store.once(Point::BeforeLock, [&] { checking.set_value(); });
  idle.rival.store.once(Point::BeforeCommit, [&] {
    deleted = std::async(std::launch::async, [&] { return idle.check(); });
    checking.get_future().wait();
  });
  idle.rival.put(item("a"));
  CHECK(deleted.get() == 0);
  CHECK(idle.rival.scan().size() == 1);
}

TEST_ON_BOTH("what is queued behind delete-on-empty is refused, never acknowledged and lost") {
  Idle idle(backend);
  std::function<void()> late;
  SUBCASE("a write") {
    late = [&] { idle.rival.put(item("a")); };
  }
  SUBCASE("a removed tag") {
    late = [&] { idle.rival.change([](TableSpec& spec) { spec.tags.clear(); }); };
  }
  SUBCASE("a DeleteTable") {
    late = [&] { idle.rival.drop(); };
  }

  std::promise<void> queued;
  std::future<std::string> outcome;
  idle.rival.store.once(Point::BeforeLock, [&] { queued.set_value(); });
  idle.server.store.once(Point::BeforeCommit, [&] {
    outcome = std::async(std::launch::async, outcome_of, late);
    queued.get_future().wait();
  });
  CHECK(idle.check() == 1);
  CHECK(outcome.get() == "ResourceNotFoundException");
  CHECK_FALSE(idle.exists());
}
