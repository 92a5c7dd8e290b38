#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "base/codec.hpp"
#include "base/mutex.hpp"
#include "engine/format/record.hpp"
#include "model/ids.hpp"

namespace freshet::engine {

// Keeps in memory the newest records of the tables that ask for it, as one gapless run for each
// shard. A record never changes, so a run cannot go stale. It can only end before its shard does,
// which readers find out from the shard's stored state. Safe to share between threads.
//
// It earns its place on the benchmark's GetRecords rows, when their tables ask for it.
class HotTier {
 public:
  // A record that has been committed, and the position that precedes it in its shard.
  struct Arrival {
    ShardNumber shard;
    Position previous;
    StoredRecord record;
  };

  explicit HotTier(std::size_t cap_bytes) : cap_bytes_(cap_bytes) {}

  void add(const TableId& table, std::int64_t version, std::size_t budget_bytes,
           std::vector<Arrival> arrivals);

  // The records that follow `after` with no gap, within the limits of a storage::Scan.
  std::vector<StoredRecord> read(const TableId& table, ShardNumber shard, Position after,
                                 std::size_t max_records, std::size_t max_bytes) const;

  // Drops the table's records if they were written under another version of its definition.
  void drop_unless(const TableId& table, std::optional<std::int64_t> version);
  void drop(const TableId& table) { drop_unless(table, std::nullopt); }

  std::vector<TableId> tables() const;
  std::size_t bytes() const;

 private:
  struct Run {
    // The position that precedes its first record in the shard.
    Position after;
    std::deque<StoredRecord> records;
  };
  struct Held {
    std::int64_t version = 0;
    std::size_t bytes = 0;
    // A run is erased when its last record goes.
    std::map<ShardNumber, Run> runs;
  };

  void append(Held& held, Arrival arrival) REQUIRES_LOCK(mutex_);
  void pop_front(Held& held, Run& run) REQUIRES_LOCK(mutex_);
  void evict_oldest(Held& held) REQUIRES_LOCK(mutex_);

  const std::size_t cap_bytes_;
  mutable Mutex mutex_;
  std::map<TableId, Held> tables_ GUARDED_BY(mutex_);
  std::size_t bytes_ GUARDED_BY(mutex_) = 0;
};

}  // namespace freshet::engine
