#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include "base/time.hpp"
#include "engine/jobs/tally.hpp"

namespace freshet::engine {
class Engine;
}

namespace freshet::engine {

struct Intervals {
  Duration sweep = std::chrono::hours(1);
  Duration expiry = std::chrono::seconds(1);
};

// Runs each job at its interval on a thread of its own, so that a long one delays no other.
// Safe to share between threads.
class Scheduler {
 public:
  Scheduler(Engine&, Intervals);
  // Stops after the current step.
  ~Scheduler();

  // Starts the threads. Each job runs at once, and then at its interval.
  void start();

  // Runs every job to its end on the calling thread.
  Tally run_all();
  // Advances the database's clock, runs the jobs that fell due, and returns the new time.
  Instant advance_clock(Duration);

 private:
  class Worker;

  Engine& engine_;
  // In the order in which one job makes work for the next.
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace freshet::engine
