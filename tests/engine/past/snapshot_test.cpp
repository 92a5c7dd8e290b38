#include <set>

#include <doctest/doctest.h>

#include "fixture/server.hpp"

using namespace freshet;
using namespace freshet::engine;
using namespace freshet::fixture;
using storage::Space;

namespace {

// Two tables, of which the first takes several steps to copy.
struct Account {
  static constexpr int items = 1100;

  explicit Account(World& world) : server(world), second(world) {
    second.arn.table = TableName("tally");
    TableSpec spec = usual_spec();
    spec.indexes.push_back(index_on_v());
    server.create(spec);
    second.create();
    server.put_many(items);
    second.put(item("total", 0));
  }

  // A transaction that has run for an hour is full, so each step copies one page.
  Snapshots in_small_steps(Server& through) {
    through.context().steady_now = [this] { return steady += 1h; };
    return through.engine.snapshots(through.arn.owner.account);
  }

  Server server;
  Server second;
  std::chrono::steady_clock::time_point steady;
};

void clear_away(World& world, Server& server) {
  world.clock.advance(2min);
  server.engine.jobs().run_all();
}

}  // namespace

TEST_ON_BOTH("a snapshot is one moment across its tables, though they change between its steps") {
  World world(backend);
  Account account(world);
  Server taker(world);
  const std::vector<Item> before = account.server.scan();

  const auto change_everything = [&] {
    account.second.put(item("total", 1));
    for (std::size_t i = 0; i < before.size(); i += 50) {
      const std::string key = *before[i].find("k")->as<std::string>();
      i % 100 == 0 ? account.server.erase(key) : account.server.put(item(key, -1));
    }
    account.server.put_many(40, {}, "later");
    account.server.run(trim_histories);
  };
  taker.store.once(Point::BeforeLock, change_everything, 1);
  CHECK(account.in_small_steps(taker).take("start").items == Account::items + 1);
  REQUIRE_FALSE(taker.store.disarm(Point::BeforeLock));

  const TableId source = account.server.describe().id;
  account.server.run(trim_histories);
  CHECK(world.count(Space::History, source.text()) == 0);

  account.in_small_steps(taker).restore("start");
  CHECK(account.server.scan() == before);
  CHECK(account.server.scan("by_v").size() == before.size());
  CHECK(account.second.scan() == std::vector{item("total", 0)});
  CHECK(account.server.events().empty());
  CHECK(world.faults() == Strings{});
}

TEST_ON_BOTH(
    "a snapshot starts again if a table is deleted, or its pin lapses, between its steps") {
  World world(backend);
  Account account(world);
  Server taker(world);
  const auto lapse = [&] {
    world.clock.advance(2min);
    account.server.put(item("late"));
  };
  taker.store.once(Point::BeforeLock, lapse, 1);
  CHECK(account.in_small_steps(taker).take("lapsed").items == Account::items + 2);

  taker.store.once(Point::BeforeLock, [&] { account.server.drop(); }, 1);
  CHECK(account.in_small_steps(taker).take("dropped").tables == 1);

  taker.engine.snapshots(taker.arn.owner.account).drop("lapsed");
  taker.engine.snapshots(taker.arn.owner.account).drop("dropped");
  account.second.drop();
  for (int day = 0; day < 2; ++day) {
    world.clock.advance(25h);
    account.server.engine.jobs().run_all();
    taker.engine.jobs().run_all();
  }
  CHECK(world.count(Space::Tables, "") == 0);
}

TEST_ON_BOTH(
    "a restore that is cut off at any commit leaves all of the old state or all of the new") {
  World world(backend);
  Account account(world);
  account.server.engine.snapshots(account.server.arn.owner.account).take("start");
  account.server.put(item("later"));
  account.second.put(item("total", 1));

  int cuts = 0;
  for (bool is_restored = false; !is_restored; ++cuts) {
    Server doomed(world);
    doomed.store.once(Point::AfterCommit, [&] { doomed.store.crash(); }, cuts);
    try {
      account.in_small_steps(doomed).restore("start");
    } catch (const storage::Error&) {
      REQUIRE(doomed.store.has_crashed());
    }
    is_restored = account.second.scan() == std::vector{item("total", 0)};
    CHECK(account.server.scan().size() == Account::items + (is_restored ? 0 : 1));
    CHECK(world.faults() == Strings{});
  }
  CHECK(cuts >= 3);

  // The two tables are left, and the snapshot's two copies.
  clear_away(world, account.server);
  clear_away(world, account.server);
  CHECK(world.count(Space::Tables, "") == 4);
  CHECK(world.faults() == Strings{});
}

TEST_ON_BOTH("restoring issues no label or sequence number twice, though the clock stands still") {
  World world(backend);
  Server server(world);
  server.create();
  Snapshots snapshots = server.engine.snapshots(server.arn.owner.account);
  snapshots.take("empty");
  std::set<std::string> issued;
  for (int round = 0; round < 3; ++round) {
    server.put(item("a"));
    CHECK(issued.insert(server.describe().id.text()).second);
    CHECK(issued.insert(server.stream().label.text()).second);
    CHECK(issued.insert(server.records(server.stream()).at(0).sequence_number).second);
    snapshots.restore("empty");
  }
}

TEST_ON_BOTH("a snapshot has a write that one replica took just before it began") {
  World world(backend);
  Server writer(world);
  Server taker(world);
  TableSpec spec = usual_spec();
  spec.billing = BillingMode::PayPerRequest;
  writer.create(spec);
  writer.engine.catalog().update_replicas(writer.arn, {.created = {{"eu-west-1"}}});
  Snapshots snapshots = taker.engine.snapshots(taker.arn.owner.account);

  // Each step is preceded by a write, so one is always still on its way to the other region.
  int written = 0;
  const std::function<void()> write_again = [&] {
    writer.put(item("count", ++written));
    taker.store.once(Point::BeforeLock, write_again);
  };
  taker.store.once(Point::BeforeLock, write_again);
  snapshots.take("saved");
  taker.store.disarm(Point::BeforeLock);

  snapshots.restore("saved");
  for (const char* region : {"us-east-1", "eu-west-1"}) {
    taker.arn.owner.region = region;
    // The last write came after the step that fixed the moment, and before the one that copied.
    CHECK(taker.scan() == std::vector{item("count", written - 1)});
  }
  CHECK(world.faults().empty());
}
