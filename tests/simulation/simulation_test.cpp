// Two servers share a database, and a seed decides what they do. Each history is run once as it is,
// then again for each of its commits, with storage failing or the server dying just there.
//
// FRESHET_SIMULATION_SEED is the first seed, and FRESHET_SIMULATION_SEEDS how many to try.

#include <random>

#include <doctest/doctest.h>

#include "engine/format/layout.hpp"
#include "simulation/oracle.hpp"

using namespace freshet;
using namespace freshet::engine;
using namespace freshet::fixture;
using simulation::expect;
using simulation::Oracle;

namespace {

struct Fault {
  int commit = 0;
  Point point = Point::BeforeCommit;
  bool crashes = false;
};

// No second connection can reach a database in memory. So this reads through the store, which is
// idle between steps, and takes the scopes from what the simulation has created.
class StoreView final : public storage::View {
 public:
  StoreView(storage::Store& store, const std::vector<TableId>& tables) : store_(store) {
    for (const TableId& id : tables) candidates_.push_back(id.text());
  }

  std::vector<std::string> scopes(storage::Space space) override {
    std::vector<std::string> used = candidates_;
    std::erase_if(used, [&](const std::string& scope) {
      return read({.scan = layout::whole(space, scope, 1)}).rows.empty();
    });
    return used;
  }
  storage::Snapshot read(const storage::Read& read) override { return store_.read(read); }
  std::vector<std::string> file_faults() override { return {}; }

 private:
  storage::Store& store_;
  std::vector<std::string> candidates_{"",         "000000000000", "expiry", "emptiness",
                                       "rollover", "backfill",     "purge",  "unlisted"};
};

class Simulation {
 public:
  Simulation(Backend backend, unsigned seed)
      : random_(seed), world_(backend), in_memory_(backend == Backend::SqliteMemory) {
    options_.shard_ids = seed % 2 == 0 ? ShardIdForm::Table : ShardIdForm::Timestamp;
    options_.shards = 1 + seed % 3;
    start(main_);
    start(rival_);
  }

  // Returns how many commits the main server made.
  int run(int steps, std::optional<Fault> fault) {
    const std::size_t before = main_->store.commits();
    if (fault) main_->store.once(fault->point, [this, fault] { fail(*fault); }, fault->commit);
    for (int step = 0; step < steps; ++step) {
      act(pick(5) == 0 ? *rival_ : *main_, true);
      if (main_->store.has_crashed()) start(main_);
      check();
      if (!fault) check_database();
    }
    const std::size_t commits = main_->store.commits() - before;
    if (fault) main_->store.disarm(fault->point);
    check_database();
    check_that_nothing_is_left();
    return static_cast<int>(commits);
  }

 private:
  std::size_t pick(std::size_t choices) { return random_() % choices; }

  void start(std::optional<Server>& server) {
    server.emplace(world_, options_);
    // Jobs go through tables in order of id, so a seed replays only if it decides the ids too.
    server->context().new_table_id = [this] {
      return table_ids_.emplace_back("table-" + std::to_string(1000 + table_ids_.size()));
    };
    issued_.add("incarnation " + std::to_string(server->engine.incarnation()));
  }

  void fail(const Fault& fault) {
    if (fault.crashes) main_->store.crash();
    if (fault.point == Point::AfterCommit) throw storage::OutcomeUnknown("injected");
    throw storage::Error("injected");
  }

  void check() {
    Server& reader = pick(2) == 0 || racing_ ? *rival_ : *main_;
    for (Oracle& oracle : oracles_) oracle.check(reader, reader.engine.clock().now);
  }

  void check_database() {
    StoreView view(*world_.store, table_ids_);
    for (const std::string& fault : in_memory_ ? faults_in(view) : world_.faults())
      expect(false, fault);
  }

  void act(Server& server, bool may_race) {
    Oracle& oracle = oracles_.at(pick(oracles_.size()));
    server.arn.table = oracle.name();
    const bool races = may_race && &server == &*main_ && pick(4) == 0;
    if (races) server.store.once(Point::BeforeLock, [this] { race(); });
    try {
      expect(outcome_of([&] { perform(server, oracle); }) != "Damage", "nothing is damaged");
    } catch (const storage::Error& error) {
      expect(error.what() == std::string("injected") || server.store.has_crashed(), error.what());
    }
    if (races) server.store.disarm(Point::BeforeLock);
    if (broken_in_race_) std::rethrow_exception(broken_in_race_);
  }

  // The rival acts while the main server has made up its mind, but does not yet hold its lock.
  void race() {
    racing_ = true;
    try {
      for (std::size_t left = 1 + pick(3); left > 0; --left) {
        act(*rival_, false);
        check();
      }
    } catch (const std::exception&) {
      broken_in_race_ = std::current_exception();
    }
    racing_ = false;
  }

  void perform(Server& server, Oracle& oracle) {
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
      drop(server, oracle);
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
    WriteRequest request{.owner = server.arn.owner, .kind = WriteRequest::Kind::Transaction};
    for (const auto& [key, after] : changes) {
      request.writes.push_back({oracle.name(), Delete{Item({{"k", Value(key)}})}});
      if (after) request.writes.back().action = Put(*after);
    }
    try {
      server.write(request);
      oracle.acknowledged(changes);
    } catch (const storage::OutcomeUnknown&) {
      oracle.in_doubt(changes);
      throw;
    }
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

  static void drop(Server& server, Oracle& oracle) {
    try {
      server.drop();
      oracle.deletion_requested();
    } catch (const storage::OutcomeUnknown&) {
      oracle.deletion_requested();
      throw;
    }
  }

  // Within one instant, when only the counters keep identifiers apart.
  static void recreate_twice(Server& server, Oracle& oracle) {
    for (int round = 0; round < 2; ++round) {
      drop(server, oracle);
      server.create();
      oracle.check(server, server.engine.clock().now);
    }
  }

  void check_that_nothing_is_left() {
    main_->engine.catalog().reset(main_->arn.owner.account);
    main_->engine.advance_clock(10'000h);
    for (const TableId& id : table_ids_)
      expect(world_.rows_of(id).empty(), "a deleted table leaves no row");
  }

  std::mt19937 random_;
  World world_;
  bool in_memory_;
  Options options_;
  std::optional<Server> main_;
  std::optional<Server> rival_;
  std::vector<TableId> table_ids_;
  simulation::Issued issued_;
  std::array<Oracle, 2> oracles_{Oracle(TableName("one"), issued_),
                                 Oracle(TableName("two"), issued_)};
  bool racing_ = false;
  std::exception_ptr broken_in_race_;
};

unsigned setting(const char* name, unsigned usual) {
  const char* text = std::getenv(name);
  return text == nullptr ? usual : static_cast<unsigned>(std::stoul(text));
}

void simulate(Backend backend, int steps, unsigned usual_seeds) {
  const unsigned first = setting("FRESHET_SIMULATION_SEED", 1);
  for (unsigned seed = first; seed < first + setting("FRESHET_SIMULATION_SEEDS", usual_seeds);
       ++seed) {
    INFO("FRESHET_SIMULATION_SEED=", seed);
    int commits = 0;
    REQUIRE_NOTHROW(commits = Simulation(backend, seed).run(steps, std::nullopt));
    for (int commit = 0; commit < commits; ++commit) {
      for (const Point point : {Point::BeforeCommit, Point::AfterCommit}) {
        const Fault fault{commit, point, (seed + commit + static_cast<int>(point)) % 2 == 0};
        INFO("commit ", commit, ", after it: ", point == Point::AfterCommit,
             ", crashing: ", fault.crashes);
        REQUIRE_NOTHROW(Simulation(backend, seed).run(steps, fault));
      }
    }
  }
}

}  // namespace

TEST_CASE("the invariants hold through a fault at any commit [memory]") {
  simulate(Backend::SqliteMemory, 50, 2);
}
TEST_CASE("the invariants hold through a fault at any commit [sqlite]") {
  simulate(Backend::SqliteFile, 25, 1);
}
TEST_CASE("the invariants hold through a fault at any commit [postgres]") {
  simulate(Backend::Postgres, 20, 1);
}
