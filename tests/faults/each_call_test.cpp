// Fails each allocation, file call and round trip in turn, in a write of each sort and a step of
// each job. After every failure the database must be sound, and the work must be all done or not
// begun.

#include <semaphore>

#include <doctest/doctest.h>

#include "faults/injection.hpp"
#include "fixture/shop.hpp"

using namespace freshet;
using namespace freshet::engine;
using namespace freshet::fixture;
using faults::Kind;

namespace {

using Rows = std::map<storage::RowKey, Bytes>;

struct Work {
  std::string name;
  std::function<void(Shop&, World&)> prepare;
  std::function<void(Shop&)> perform;
  // A job makes several commits, so a failure may leave it part-way.
  bool is_one_commit = true;
};

// Unlike a promise, this needs no memory to hand the result back.
void submit_and_wait(Shop& shop, WriteRequest request) {
  static std::binary_semaphore finished(0);
  static std::exception_ptr failure;
  shop.server.engine.submit(std::move(request), [](const FinishedWrite& write) {
    failure = write.failure;
    finished.release();
  });
  finished.acquire();
  if (failure) std::rethrow_exception(std::exchange(failure, nullptr));
}

Work writing(const char* name, const std::function<WriteRequest(Shop&)>& make) {
  return {name, [](Shop& shop, World&) { shop.server.tag("freshet:hot-tier", "1MB"); },
          [make](Shop& shop) { submit_and_wait(shop, make(shop)); }};
}

Work job(const char* name, void (*work)(Run&), std::function<void(Shop&, World&)> prepare) {
  return {name, std::move(prepare), [work](Shop& shop) { shop.server.run(work); }, false};
}

WriteRequest acting_on_a(const Shop& shop, decltype(ItemWrite::action) action) {
  return {.owner = shop.server.arn.owner, .writes = {{shop.server.arn.table, std::move(action)}}};
}

std::vector<Work> all_work() {
  const auto nothing = [](Shop&, World&) {};
  const auto two_days_pass = [](Shop&, World& world) { world.clock.advance(48h); };
  const Item key({{"k", Value(std::string("a"))}});
  using Action = expression::Update::Action;
  const expression::Update remove_ttl{{Action{Action::Kind::Remove, {"ttl"}}}};
  return {
      writing("a put", [](Shop& shop) { return shop.server.putting(item("a", 9)); }),
      writing("an update", [=](Shop& shop) { return acting_on_a(shop, Update{key, remove_ttl}); }),
      writing("a delete", [=](Shop& shop) { return acting_on_a(shop, Delete{key}); }),
      writing("a transaction",
              [](Shop& shop) { return shop.transaction("second", {item("a"), item("z")}); }),
      {"CreateTable", [](Shop& shop, World&) { shop.server.drop(); },
       [](Shop& shop) { shop.server.create(); }},
      {"UpdateTable", nothing,
       [](Shop& shop) { shop.server.change([](TableSpec& spec) { spec.stream.reset(); }); }},
      {"DeleteTable", nothing, [](Shop& shop) { shop.server.drop(); }},
      job("expiry", expire_items, two_days_pass),
      job("rollover", roll_over_shards, two_days_pass),
      job("the sweep", sweep, two_days_pass),
      job("backfill", backfill,
          [](Shop& shop, World&) {
            shop.server.change([](TableSpec& spec) { spec.indexes[0].name = "renamed"; });
          }),
      job("the purge", purge,
          [](Shop& shop, World&) {
            shop.server.engine.catalog().reset(shop.server.arn.owner.account);
          }),
      job("delete-on-empty", delete_empty_tables,
          [](Shop& shop, World& world) {
            shop.server.arn.table = TableName("empty");
            shop.server.create();
            shop.server.tag("freshet:delete-on-empty", "1h");
            world.clock.advance(2h);
          }),
  };
}

// Table ids and versions are random, so two runs of the same work are compared by their rows'
// kinds.
std::map<storage::Space, int> shape_of(const Rows& rows) {
  std::map<storage::Space, int> shape;
  for (const auto& [row, value] : rows) ++shape[row.space];
  return shape;
}

void restore(World& world, Shop& shop, const Rows& from, const Rows& to) {
  storage::Batch batch;
  for (const auto& [row, value] : from) {
    if (!to.contains(row)) batch.push_back({row, std::nullopt});
  }
  for (const auto& [row, value] : to) {
    if (!from.contains(row) || from.at(row) != value) batch.push_back({row, value});
  }
  if (!batch.empty()) world.overwrite(batch);
  shop.server.context().hot_tier.drop(shop.id);
}

void fail_each_call(Backend backend, Kind kind, const Work& work) {
  World world(backend, storage::Sync::Full);
  Shop shop(world);
  work.prepare(shop, world);
  const Rows before = world.all_rows();
  work.perform(shop);
  const Rows after = world.all_rows();
  REQUIRE(after != before);
  restore(world, shop, after, before);

  for (int skips = 0;; ++skips) {
    INFO(work.name, ", failing call ", skips);
    bool acknowledged = false;
    faults::arm(kind, skips);
    try {
      work.perform(shop);
      acknowledged = true;
    } catch (const ApiError& error) {
      faults::disarm();
      FAIL("the client was blamed: ", error.what());
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): this is what should happen.
    }
    if (!faults::disarm()) {
      CHECK(acknowledged);
      CHECK(skips > 0);
      return;
    }

    const Rows now = world.all_rows();
    if (acknowledged) REQUIRE(now != before);
    if (now != before) {
      REQUIRE(world.faults() == Strings{});
      if (acknowledged || work.is_one_commit) REQUIRE(shape_of(now) == shape_of(after));
      restore(world, shop, now, before);
    }
    // The server must have recovered. This also replaces any connection or statement that was lost,
    // so that the next attempt makes the same calls as this one.
    work.perform(shop);
    const Rows retried = world.all_rows();
    REQUIRE(shape_of(retried) == shape_of(after));
    restore(world, shop, retried, before);
  }
}

// With `only`, it leaves out the other work.
void fail_each_call(Backend backend, Kind kind, const std::string& only = {}) {
  faults::install();
  for (const Work& work : all_work()) {
    if (only.empty() || work.name == only) fail_each_call(backend, kind, work);
  }
}

}  // namespace

TEST_CASE("any allocation may fail [sqlite]") {
  fail_each_call(Backend::SqliteFile, Kind::Allocation);
}
// Most failures cost a new connection, and the engine's allocations are the same as above.
TEST_CASE("any allocation may fail [postgres]") {
  fail_each_call(Backend::Postgres, Kind::Allocation, "a transaction");
}
TEST_CASE("any call to a file may fail [sqlite]") {
  fail_each_call(Backend::SqliteFile, Kind::FileCall);
}
TEST_CASE("any request may be lost [postgres]") {
  fail_each_call(Backend::Postgres, Kind::LostRequest);
}
TEST_CASE("any answer may be lost [postgres]") {
  fail_each_call(Backend::Postgres, Kind::LostAnswer);
}
