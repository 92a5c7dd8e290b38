#pragma once

#include <atomic>
#include <functional>

#include "engine/format/counters.hpp"
#include "engine/format/damage.hpp"
#include "engine/format/identifiers.hpp"
#include "engine/observer.hpp"
#include "engine/options.hpp"
#include "engine/txn/hot_tier.hpp"
#include "engine/txn/mishaps.hpp"
#include "engine/txn/table_cache.hpp"
#include "engine/txn/throttle.hpp"
#include "engine/txn/vector_cache.hpp"
#include "storage/store.hpp"

namespace freshet::engine {

// What the parts of one engine share.
struct Context {
  Context(storage::Store& store, const Options& options, Observer& observer)
      : store(store),
        raw(&store),
        options(options),
        observer(observer),
        hot_tier(options.hot_tier_cap_bytes),
        vectors(options.vector_cache_bytes),
        mishaps(options.realistic_seed) {}

  // These take no lock. They remove the checksums, and throw storage::Damage if one fails.
  storage::Snapshot read(const storage::Read& read) const { return read_checked(raw, read); }
  TimedSnapshot read_timed(storage::Read read) const {
    return timed(this->read(with_clock(std::move(read))));
  }

  // When a control-plane change made now will be over, or nullopt if that is at once.
  std::optional<Instant> delayed_until(Instant now) const {
    if (control_plane_delay() == Duration(0)) return std::nullopt;
    return now + control_plane_delay();
  }
  Duration control_plane_delay() const {
    const bool is_unset = options.control_plane_delay == Duration(0);
    return is_unset && options.realistic_seed ? Mishaps::control_plane_delay
                                              : options.control_plane_delay;
  }

  // Its values end in checksums, so read it through read() or a Transaction.
  storage::Store& store;
  const RawReader raw;
  const Options options;
  Observer& observer;
  TableCache tables;
  HotTier hot_tier;
  VectorCache vectors;
  Mishaps mishaps;
  Throttle throttle;
  std::int64_t incarnation = 0;
  // How many items this server has been asked to write since it started.
  std::atomic<std::size_t> items_written = 0;
  // Replaced only by a simulation, whose seed must decide everything.
  std::function<TableId()> new_table_id = random_table_id;
  // Times how long a transaction has held its locks. Replaced only by tests.
  std::function<std::chrono::steady_clock::time_point()> steady_now =
      std::chrono::steady_clock::now;
  // These wake a job, so that new work need not wait for its next round. Set before any request is
  // served.
  std::function<void()> on_backfill_due;
  std::function<void()> on_purge_due;
  std::function<void()> on_transfer_due;
  std::function<void()> on_delivery_due;
};

}  // namespace freshet::engine
