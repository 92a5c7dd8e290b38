#include "engine/engine.hpp"

#include <fmt/format.h>

#include "base/invariant.hpp"
#include "base/log.hpp"
#include "engine/catalog/incarnation.hpp"
#include "engine/format/layout.hpp"
#include "engine/txn/transaction.hpp"
#include "engine/write/committer.hpp"

namespace freshet::engine {
namespace {

// The clock stops short of 2286, when positions would outgrow their 16 digits.
constexpr Instant latest_time = std::chrono::sys_days(std::chrono::year(2201) / 1 / 1);

// Returns the new time.
Instant raise_clock_offset(Context& context, Duration step) {
  if (step < Duration(0)) throw validation_error("The clock cannot be moved back");
  const storage::RowKey counter = layout::clock_offset();
  Transaction txn(context, {layout::catalog_lock}, {counter});
  if (step >= latest_time - txn.now()) {
    throw validation_error("The clock cannot be moved past the year 2200");
  }
  const Duration offset = Duration(counter_in(counter, txn.get(counter))) + step;
  txn.put(counter, std::to_string(offset.count()));
  txn.commit();
  return txn.now() + step;
}

}  // namespace

Engine::Engine(storage::Store& store, const Options& options, Observer& observer)
    : context_(std::make_unique<Context>(store, options, observer)), scheduler_(*context_) {
  context_->incarnation = mint_incarnation(*context_);
  if (const auto seed = options.realistic_seed) {
    log::info(
        fmt::format("Behaving as AWS may on a bad day; --realistic={} repeats this run", *seed));
  }
  while (committers_.size() < store.traits().writers) {
    committers_.push_back(std::make_unique<Committer>(*context_));
  }
}

Engine::~Engine() = default;

void Engine::submit(WriteRequest request, WriteCallback done) {
  FRESHET_INVARIANT(!request.writes.empty());
  // A table commits one batch at a time, so all of its writes go to one committer, to share
  // batches.
  const std::hash<std::string> hash;
  const std::size_t share = hash(request.writes.front().table.text()) ^ hash(request.owner.account);
  committers_[share % committers_.size()]->submit({std::move(request), std::move(done)});
}

ClockReading Engine::clock() {
  const TimedSnapshot snapshot = context_->read_timed({});
  return {snapshot.now, snapshot.now - snapshot.clock};
}

Instant Engine::advance_clock(Duration step) {
  scheduler_.run_due(raise_clock_offset(*context_, step));
  return clock().now;
}

std::int64_t Engine::incarnation() const { return context_->incarnation; }

std::string_view Engine::backend() const { return context_->store.traits().name; }

bool Engine::is_local() const { return context_->store.traits().local; }

}  // namespace freshet::engine
