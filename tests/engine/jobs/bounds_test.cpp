// How much a step takes on: enough to outpace the writers, and not so much as to hold them up.

#include <doctest/doctest.h>

#include "fixture/server.hpp"

using namespace freshet;
using namespace freshet::engine;
using namespace freshet::fixture;
using storage::Space;

namespace {

// Writes them in one commit.
void put_large_items(Server& server, int count, std::size_t bytes,
                     std::optional<Instant> expires = {}) {
  WriteRequest request{.owner = server.arn.owner, .kind = WriteRequest::Kind::Batch};
  for (int number = 0; number < count; ++number) {
    Item large = item(std::to_string(number), number, expires);
    large.set("text", Value(std::string(bytes, 'x')));
    request.writes.push_back({server.arn.table, Put(std::move(large))});
  }
  server.write(std::move(request));
}

std::size_t commits_of(Server& server, void (*job)(Run&)) {
  const std::size_t before = server.store.commits();
  server.run(job);
  return server.store.commits() - before;
}

// From now on, whatever a transaction does seems to take it an hour.
void slow_down(Server& server) {
  server.context().steady_now = [now = std::chrono::steady_clock::time_point()]() mutable {
    return now += 1h;
  };
}

}  // namespace

TEST_ON_BOTH("one step trims or purges all that one commit of large items can add") {
  World world(backend);
  Server server(world, {.shard_lifetime = 0s});
  const TableId id = server.create().id;
  put_large_items(server, 25, 390'000);
  world.clock.advance(25h);

  CHECK(commits_of(server, enforce_retention) == 1);
  CHECK(world.count(Space::Records, id.text()) == 0);
  server.drop();
  server.store.once(Point::AfterCommit, [&] { server.store.crash(); });
  CHECK_THROWS(server.run(purge));
  CHECK(world.count(Space::Items, id.text()) == 0);
}

TEST_ON_BOTH("expiry commits what it has when its time is up, and goes on in the next step") {
  World world(backend);
  Server server(world);
  server.create();
  server.change(enable_expiry);
  server.put_many(5, world.clock.now() + 1h);
  world.clock.advance(2h);

  slow_down(server);
  CHECK(commits_of(server, expire_items) == 5);
  CHECK(server.scan().empty());
}

TEST_ON_BOTH("large items among many small ones are read one at a time, and whole") {
  World world(backend);
  Server server(world);
  server.create();
  server.change(enable_expiry);
  const Instant soon = world.clock.now() + 1h;
  put_large_items(server, 2, 390'000, soon);
  server.put_many(120, soon);
  world.clock.advance(2h);

  CHECK(server.run(expire_items).items_expired == 122);
  CHECK(server.store.largest_value_prefetched() < 390'000);
  CHECK(world.faults() == Strings{});
}

TEST_ON_BOTH("a task waits for its own time, whatever is added after it") {
  World world(backend);
  Server server(world, {.control_plane_delay = 1h});
  server.create();
  world.clock.advance(1h);
  server.put(item("a", 1, world.clock.now() + 1min));
  server.change([](TableSpec& spec) { spec.indexes = {index_on_v()}; });
  server.change(enable_expiry);

  world.clock.advance(2min);
  CHECK(server.engine.jobs().run_all().items_expired == 1);
  CHECK(server.describe().indexes.at(0).status == Status::Creating);
  world.clock.advance(1h);
  server.engine.jobs().run_all();
  CHECK(server.describe().indexes.at(0).status == Status::Active);
}

TEST_ON_BOTH("records that nobody can read any more are purged without waiting for their age") {
  World world(backend);
  Server server(world);
  const TableId id = server.create().id;
  server.put_many(300);
  const auto reset = [&] { server.engine.catalog().reset(server.arn.owner.account); };
  SUBCASE("after a reset") { reset(); }
  SUBCASE("after a reset that follows the table's purge") {
    server.drop();
    server.run(purge);
    REQUIRE(world.count(Space::Records, id.text()) == 300);
    reset();
  }
  SUBCASE("once the name is created again") {
    server.drop();
    server.create();
  }
  server.run(purge);
  CHECK(world.rows_of(id).empty());
  CHECK(world.faults() == Strings{});
}

TEST_ON_BOTH("a database with no room refuses puts, and still takes deletes") {
  World world(backend);
  Server server(world);
  server.create();
  server.put(item("a"));
  server.store.fill();

  CHECK_THROWS_WITH(server.put(item("b")), doctest::Contains("out of memory"));
  server.erase("a");
  CHECK(server.events() == Strings{"INSERT", "REMOVE"});
}
