#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "base/time.hpp"

namespace freshet::engine {

struct Context;

// What some runs of jobs have done.
struct Tally {
  std::size_t records_trimmed = 0;
  std::size_t shards_reclaimed = 0;
  std::size_t items_expired = 0;
  std::size_t tables_deleted = 0;
};

// Runs each job at its interval on a thread of its own, so that a long one delays no other.
// Safe to share between threads.
class Scheduler {
 public:
  explicit Scheduler(Context& context);
  // Stops each job after its current step.
  ~Scheduler();

  // Starts the threads. Each job runs at once, and then at its interval.
  void start();
  // Runs every job to its end, on the calling thread. Then throws the first failure, if any.
  Tally run_all();
  // The same, but leaves out a job whose interval has not passed by `now`.
  Tally run_due(Instant now);

 private:
  class Worker;

  Context& context_;
  // Ordered so that a job comes before those that it makes work for.
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace freshet::engine
