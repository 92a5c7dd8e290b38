#pragma once

#include <cstdint>
#include <memory>

#include "engine/catalog/catalog.hpp"
#include "engine/observer.hpp"
#include "engine/options.hpp"
#include "engine/read/reader.hpp"
#include "engine/streams/lineage.hpp"
#include "engine/streams/streams.hpp"
#include "engine/write/write_request.hpp"

namespace freshet::storage {
class Store;
}

namespace freshet::engine {

class Committer;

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
  // Mints this start's incarnation, or throws if the database cannot vouch for a new one.
  Engine(storage::Store&, Options, Observer&);
  // Finishes the writes that are queued.
  ~Engine();

  Catalog catalog() { return Catalog(*context_); }
  Reader reader() { return Reader(*context_); }
  Streams streams() { return Streams(*context_); }
  Lineage lineage() { return Lineage(*context_); }

  // Queues the request without waiting. `done` runs once the write is durable or has failed.
  void submit(WriteRequest, WriteCallback done);
  // The same, but on this thread and in a commit of its own, for a write that has none to share.
  void commit_here(WriteRequest, WriteCallback done);

  // Throws while the database is unreachable.
  ClockReading clock();
  // For good. Refuses to go back, or past the year 2200.
  ClockReading advance_clock(Duration);

  std::int64_t incarnation() const;
  // "sqlite" or "postgres".
  std::string_view backend() const;
  // Whether the database is in this process. Small reads are then so quick that handing them to
  // another thread would cost more.
  bool is_local() const;

  Context& context() { return *context_; }

 private:
  std::unique_ptr<Context> context_;
  std::vector<std::unique_ptr<Committer>> committers_;
};

}  // namespace freshet::engine
