// Tables are written, reconfigured, resharded, deleted and recreated, while time jumps about.

#include <doctest/doctest.h>

#include "simulation/oracle.hpp"
#include "simulation/simulation.hpp"

using namespace freshet;
using namespace freshet::engine;
using namespace freshet::fixture;
using simulation::Oracle;

namespace {

class Lifecycle final : public simulation::Simulation {
 public:
  using Simulation::Simulation;

 private:
  void check(Server& reader) override {
    for (Oracle& oracle : oracles_) oracle.check(reader, reader.engine.clock().now);
  }

  void perform(Server& server) override {
    Oracle& oracle = oracles_.at(pick(oracles_.size()));
    server.arn.table = oracle.name();
    const std::size_t choice = pick(20);
    if (outcome_of([&] { server.describe(); }) != "OK" && choice < 16) {
      server.create();
    } else if (choice < 7) {
      write(server, oracle);
    } else if (choice < 10) {
      reconfigure(server);
    } else if (choice < 12) {
      reshard(server);
    } else if (choice < 13) {
      recreate_twice(server, oracle);
    } else if (choice < 14) {
      oracle.drop(server);
    } else if (choice < 16) {
      world_.clock.advance(std::array<Duration, 5>{-3h, -1s, 20min, 5h, 25h}.at(pick(5)));
    } else if (choice < 18) {
      server.engine.jobs().run_all();
    } else {
      server.engine.advance_clock(std::array<Duration, 3>{2h, 5h, 25h}.at(pick(3)));
    }
  }

  void write(Server& server, Oracle& oracle) {
    Oracle::Changes changes;
    const Instant soon = server.engine.clock().now + 1h;
    for (std::size_t left = 1 + pick(3); left > 0; --left) {
      const std::string key(1, static_cast<char>('a' + pick(6)));
      const auto value = static_cast<std::int64_t>(pick(3));
      const auto expires = pick(2) == 0 ? std::optional(soon) : std::nullopt;
      changes[key] = pick(4) == 0 ? std::nullopt : std::optional(item(key, value, expires));
    }
    oracle.write(server, changes);
  }

  void reconfigure(Server& server) {
    server.change([choice = pick(8)](TableSpec& spec) {
      const auto toggle_tag = [&](const std::string& key, const std::string& value) {
        if (spec.tags.erase(key) == 0) spec.tags[key] = value;
      };
      if (choice == 0) spec.stream = spec.stream ? std::nullopt : usual_spec().stream;
      if (choice == 1) spec.indexes.resize(1 - spec.indexes.size(), index_on_v());
      if (choice == 2) toggle_tag("freshet:retention", "3h");
      if (choice == 3) toggle_tag("freshet:hot-tier", "1KB");
      if (choice == 4) toggle_tag("freshet:delete-on-empty", "1h");
      if (choice == 5) spec.expiry_attribute.reset();
      if (choice > 5) spec.expiry_attribute = "ttl";
    });
  }

  void reshard(Server& server) {
    const StreamArn stream = server.stream();
    const auto shards = server.shards(stream);
    const auto only = pick(4) == 0 ? std::nullopt : std::optional(shards.back().id);
    server.engine.lineage().reshard(server.arn.owner, stream, only,
                                    pick(2) == 0 ? Resharding::Split : Resharding::Rollover);
  }

  // Within one instant, when only the counters keep identifiers apart.
  static void recreate_twice(Server& server, Oracle& oracle) {
    for (int round = 0; round < 2; ++round) {
      oracle.drop(server);
      server.create();
      oracle.check(server, server.engine.clock().now);
    }
  }

  std::array<Oracle, 2> oracles_{Oracle(TableName("one"), issued_),
                                 Oracle(TableName("two"), issued_)};
};

}  // namespace

TEST_CASE("the invariants hold through a fault at any commit [memory]") {
  simulation::simulate<Lifecycle>(Backend::SqliteMemory, 50, 2);
}
TEST_CASE("the invariants hold through a fault at any commit [sqlite]") {
  simulation::simulate<Lifecycle>(Backend::SqliteFile, 25, 1);
}
TEST_CASE("the invariants hold through a fault at any commit [postgres]") {
  simulation::simulate<Lifecycle>(Backend::Postgres, 20, 1);
}
