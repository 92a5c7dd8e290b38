#include <doctest/doctest.h>

#include "fixture/server.hpp"

using namespace freshet;
using namespace freshet::engine;
using namespace freshet::fixture;

namespace {

constexpr int several_steps = 2 * engine::rows_per_step + 10;

struct Work {
  std::string name;
  std::function<void(Server&, World&)> prepare;
  std::function<void(Server&)> perform;
};

std::function<void(Server&)> job(void (*work)(engine::Run&)) {
  return [work](Server& server) { server.run(work); };
}

std::vector<Work> all_work() {
  const auto nothing = [](Server&, World&) {};
  const auto a_day_passes = [](Server& server, World& world) {
    server.put_many(several_steps);
    world.clock.advance(25h);
  };
  return {
      {"a retention change", nothing,
       [](Server& server) { server.tag("freshet:retention", "1s"); }},
      {"a hot-tier create", nothing, [](Server& server) { server.tag("freshet:hot-tier", "9MB"); }},
      {"a hot-tier delete", [](Server& server, World&) { server.tag("freshet:hot-tier", "1MB"); },
       [](Server& server) { server.change([](TableSpec& spec) { spec.tags.clear(); }); }},
      {"a TTL change", nothing,
       [](Server& server) { server.change([](TableSpec& spec) { spec.expiry_attribute = "v"; }); }},
      {"a DeleteTable", nothing, [](Server& server) { server.drop(); }},
      {"a split", nothing,
       [](Server& server) {
         server.engine.lineage().reshard(server.arn.owner, server.stream(), {}, Resharding::Split);
       }},
      {"an expiry batch",
       [](Server& server, World& world) {
         server.change(enable_expiry);
         server.put_many(several_steps, world.clock.now() + 1h);
         world.clock.advance(2h);
       },
       job(engine::expire_items)},
      {"a backfill",
       [](Server& server, World&) {
         server.put_many(several_steps);
         server.change([](TableSpec& spec) { spec.indexes = {index_on_v()}; });
       },
       job(engine::backfill)},
      {"a purge",
       [](Server& server, World&) {
         server.put_many(several_steps);
         server.drop();
       },
       job(engine::purge)},
      {"a sweep", a_day_passes, job(engine::enforce_retention)},
      {"a rollover", a_day_passes, job(engine::roll_over_shards)},
      {"a delete-on-empty",
       [](Server& server, World& world) {
         server.tag("freshet:delete-on-empty", "1m");
         world.clock.advance(2min);
       },
       job(engine::delete_empty_tables)},
  };
}

// The new table has the same keys as the old one, so work that went by name would show.
TableId recreate(Server& rival, World& world) {
  outcome_of([&] { rival.drop(); });
  TableSpec spec = usual_spec();
  spec.tags["freshet:hot-tier"] = "1MB";
  enable_expiry(spec);
  const TableId id = rival.create(spec).id;
  rival.put_many(20, world.clock.now() + 1h);
  return id;
}

}  // namespace

TEST_ON_BOTH("work that began on a table never touches a later table of the same name") {
  for (const Work& work : all_work()) {
    // Pauses before each of the work's transactions in turn.
    for (int skips = 0;; ++skips) {
      INFO(work.name, ", paused before transaction ", skips);
      World world(backend);
      Server server(world);
      Server rival(world);
      server.create();
      work.prepare(server, world);

      TableId id;
      std::map<storage::RowKey, Bytes> rows;
      server.store.once(
          Point::BeforeLock,
          [&] {
            id = recreate(rival, world);
            rows = world.rows_of(id);
          },
          skips);
      const std::string outcome = outcome_of([&] { work.perform(server); });
      if (server.store.disarm(Point::BeforeLock)) {
        CHECK(skips > 0);
        break;
      }
      CHECK((outcome == "OK" || outcome == "ResourceNotFoundException" || work.name == "a split"));
      CHECK(world.rows_of(id) == rows);
      CHECK(server.describe().id == id);
      CHECK(server.events() == Strings(20, "INSERT"));
    }
  }
}
