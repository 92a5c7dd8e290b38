#pragma once

#include <cstdint>
#include <memory>

#include "engine/catalog/catalog.hpp"
#include "engine/jobs/scheduler.hpp"
#include "engine/kinesis/kinesis.hpp"
#include "engine/observer.hpp"
#include "engine/options.hpp"
#include "engine/read/reader.hpp"
#include "engine/snapshots/snapshots.hpp"
#include "engine/streams/lineage.hpp"
#include "engine/streams/streams.hpp"
#include "engine/transfers/transfers.hpp"
#include "engine/vectors/searcher.hpp"
#include "engine/write/write_request.hpp"

namespace freshet::storage {
class Store;
}

namespace freshet::engine {

class Committer;
// The tests define this, to run one step of a job at a time.
struct TestAccess;

struct ClockReading {
  Instant now;
  // How far the clock has been advanced, in all.
  Duration offset{0};
};

// DynamoDB's rules, over one store. Safe to share between threads.
//
// Besides ApiError, any call may throw a storage::Error, which clients get as a retryable 500.
class Engine {
 public:
  // Takes a new incarnation number for this start, or throws if the database cannot vouch for one.
  // The store and the observer must outlive the engine. Jobs wait for jobs().start().
  Engine(storage::Store& store, const Options& options, Observer& observer);
  // Finishes the writes that are queued, and stops the jobs.
  ~Engine();

  Catalog catalog() { return Catalog(*context_); }
  Reader reader(ReadMode mode = {}) { return {*context_, mode}; }
  Searcher searcher() { return Searcher(*context_); }
  Streams streams() { return Streams(*context_); }
  Lineage lineage() { return Lineage(*context_); }
  Snapshots snapshots(const std::string& account) { return {*context_, account}; }
  Transfers transfers() { return Transfers(*context_); }
  Kinesis kinesis() { return Kinesis(*context_); }
  Scheduler& jobs() { return scheduler_; }

  // Queues the request without waiting. `done` runs once the write is durable or has failed: on a
  // committer's thread, or within this call if the queue is full.
  void submit(WriteRequest request, WriteCallback done);

  // Throws while the database is unreachable.
  ClockReading clock();
  // Moves the database's clock on for good, runs the jobs that fall due, and returns the new time.
  // Refuses to go back, or past the year 2200.
  Instant advance_clock(Duration step);

  std::int64_t incarnation() const;
  // "sqlite" or "postgres".
  std::string_view backend() const;
  // Whether the database is in this process, so that reading one key is only a function call.
  bool is_local() const;

 private:
  friend struct TestAccess;

  std::unique_ptr<Context> context_;
  Scheduler scheduler_;
  // Declared last, since a commit may wake a job.
  std::vector<std::unique_ptr<Committer>> committers_;
};

}  // namespace freshet::engine
