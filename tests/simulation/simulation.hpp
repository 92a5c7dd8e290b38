// Two servers share a database, and a seed decides what they do. Each history is run once as it is,
// then again for each of its commits, with storage failing or the server dying just there.
//
// FRESHET_SIMULATION_SEED is the first seed, and FRESHET_SIMULATION_SEEDS how many to try.
#pragma once

#include <memory>
#include <random>

#include "simulation/consumer.hpp"

namespace freshet::simulation {

struct Fault {
  int commit = 0;
  fixture::Point point = fixture::Point::BeforeCommit;
  bool crashes = false;
};

// One history. A subclass says what clients do, and what must then hold.
class Simulation {
 public:
  Simulation(fixture::Backend backend, unsigned seed, engine::Options options = {});
  virtual ~Simulation() = default;

  // Returns how many commits the main server made.
  int run(int steps, std::optional<Fault> fault);

 protected:
  // Runs before any fault is armed.
  virtual void begin(fixture::Server& /*server*/) {}
  // Does one thing. It may let an ApiError or an injected failure through.
  virtual void perform(fixture::Server& server) = 0;
  // Runs after each of those, even in the middle of another.
  virtual void check(fixture::Server& reader) = 0;
  // Runs once nothing more can fail.
  virtual void finish(fixture::Server& /*server*/) {}

  std::size_t pick(std::size_t choices) { return random_() % choices; }

  fixture::World world_;
  Issued issued_;

 private:
  void start(std::optional<fixture::Server>& server);
  void fail(const Fault& fault);
  void act(fixture::Server& server, bool may_race);
  void race();
  void check_database();
  void check_that_nothing_is_left();

  std::mt19937 random_;
  bool in_memory_;
  engine::Options options_;
  std::vector<TableId> table_ids_;
  std::optional<fixture::Server> main_;
  std::optional<fixture::Server> rival_;
  std::exception_ptr broken_in_race_;
};

// Runs the histories that `make(seed)` gives, and fails the test at the first broken invariant.
void simulate(const std::function<std::unique_ptr<Simulation>(unsigned seed)>& make, int steps,
              unsigned usual_seeds);

template <class Kind>
void simulate(fixture::Backend backend, int steps, unsigned usual_seeds) {
  simulate([&](unsigned seed) { return std::make_unique<Kind>(backend, seed); }, steps,
           usual_seeds);
}

}  // namespace freshet::simulation
