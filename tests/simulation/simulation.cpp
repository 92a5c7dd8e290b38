#include "simulation/simulation.hpp"

#include <doctest/doctest.h>

#include "engine/format/layout.hpp"

namespace freshet::simulation {

using fixture::Point;
using fixture::Server;

namespace {

// No second connection can reach a database in memory. So this reads through the store, which is
// idle between steps, and takes the scopes from what the simulation has created.
class StoreView final : public storage::View {
 public:
  StoreView(storage::Store& store, const std::vector<TableId>& tables) : store_(store) {
    for (const TableId& id : tables) candidates_.push_back(id.text());
    for (std::size_t job = 0; job < engine::deadline_count; ++job) {
      candidates_.push_back(
          engine::layout::deadlines_due(static_cast<engine::Deadline>(job), Instant(), 1).scope);
    }
  }

  std::vector<std::string> scopes(storage::Space space) override {
    std::vector<std::string> used = candidates_;
    std::erase_if(used, [&](const std::string& scope) {
      return read({.scan = engine::layout::whole(space, scope, 1)}).rows.empty();
    });
    return used;
  }
  storage::Snapshot read(const storage::Read& read) override { return store_.read(read); }
  std::vector<std::string> file_faults() override { return {}; }

 private:
  storage::Store& store_;
  std::vector<std::string> candidates_{"", "000000000000", "kinesis/000000000000", "unlisted",
                                       engine::layout::transfer_queue};
};

unsigned setting(const char* name, unsigned usual) {
  const char* text = std::getenv(name);
  return text == nullptr ? usual : static_cast<unsigned>(std::stoul(text));
}

}  // namespace

Simulation::Simulation(fixture::Backend backend, unsigned seed, engine::Options options)
    : world_(backend),
      random_(seed),
      in_memory_(backend == fixture::Backend::SqliteMemory),
      options_(std::move(options)) {
  options_.shard_ids = seed % 2 == 0 ? engine::ShardIdForm::Table : engine::ShardIdForm::Timestamp;
  options_.shards = 1 + seed % 3;
  start(main_);
  start(rival_);
}

int Simulation::run(int steps, std::optional<Fault> fault) {
  begin(*rival_);
  const std::size_t before = main_->store.commits();
  if (fault) main_->store.once(fault->point, [this, fault] { fail(*fault); }, fault->commit);
  for (int step = 0; step < steps; ++step) {
    act(pick(5) == 0 ? *rival_ : *main_, true);
    if (main_->store.has_crashed()) start(main_);
    check(pick(2) == 0 ? *rival_ : *main_);
    if (!fault) check_database();
  }
  const std::size_t commits = main_->store.commits() - before;
  if (fault) main_->store.disarm(fault->point);
  finish(*rival_);
  check_database();
  check_that_nothing_is_left();
  return static_cast<int>(commits);
}

void Simulation::start(std::optional<Server>& server) {
  server.emplace(world_, options_);
  // Jobs go through tables in order of id, so a seed replays only if it decides the ids too.
  server->context().new_table_id = [this] {
    return table_ids_.emplace_back("table-" + std::to_string(1000 + table_ids_.size()));
  };
  issued_.add("incarnation " + std::to_string(server->engine.incarnation()));
}

void Simulation::fail(const Fault& fault) {
  if (fault.crashes) main_->store.crash();
  if (fault.point == Point::AfterCommit) throw storage::OutcomeUnknown("injected");
  throw storage::Error("injected");
}

void Simulation::act(Server& server, bool may_race) {
  const bool races = may_race && &server == &*main_ && pick(4) == 0;
  if (races) server.store.once(Point::BeforeLock, [this] { race(); });
  try {
    expect(fixture::outcome_of([&] { perform(server); }) != "Damage", "nothing is damaged");
  } catch (const storage::Error& error) {
    expect(error.what() == std::string("injected") || server.store.has_crashed(), error.what());
  }
  if (races) server.store.disarm(Point::BeforeLock);
  if (broken_in_race_) std::rethrow_exception(broken_in_race_);
}

// The rival acts while the main server has made up its mind, but does not yet hold its lock.
void Simulation::race() {
  try {
    for (std::size_t left = 1 + pick(3); left > 0; --left) {
      act(*rival_, false);
      check(*rival_);
    }
  } catch (const std::exception&) {
    broken_in_race_ = std::current_exception();
  }
}

void Simulation::check_database() {
  StoreView view(*world_.store, table_ids_);
  for (const std::string& fault : in_memory_ ? fixture::faults_in(view) : world_.faults()) {
    expect(false, fault);
  }
}

void Simulation::check_that_nothing_is_left() {
  main_->engine.catalog().reset(main_->arn.owner.account);
  main_->engine.advance_clock(std::chrono::hours(10'000));
  for (const TableId& id : table_ids_) {
    expect(world_.rows_of(id).empty(), "a deleted table leaves no row");
  }
}

void simulate(const std::function<std::unique_ptr<Simulation>(unsigned seed)>& make, int steps,
              unsigned usual_seeds) {
  const unsigned first = setting("FRESHET_SIMULATION_SEED", 1);
  for (unsigned seed = first; seed < first + setting("FRESHET_SIMULATION_SEEDS", usual_seeds);
       ++seed) {
    INFO("FRESHET_SIMULATION_SEED=", seed);
    int commits = 0;
    REQUIRE_NOTHROW(commits = make(seed)->run(steps, std::nullopt));
    for (int commit = 0; commit < commits; ++commit) {
      for (const Point point : {Point::BeforeCommit, Point::AfterCommit}) {
        const Fault fault{commit, point, (seed + commit + static_cast<int>(point)) % 2 == 0};
        INFO("commit ", commit, ", after it: ", point == Point::AfterCommit,
             ", crashing: ", fault.crashes);
        REQUIRE_NOTHROW(make(seed)->run(steps, fault));
      }
    }
  }
}

}  // namespace freshet::simulation
