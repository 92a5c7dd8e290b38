#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "engine/format/position.hpp"
#include "engine/format/task.hpp"
#include "engine/schema/description.hpp"
#include "storage/space.hpp"

namespace freshet::engine {

// The jobs that find their work in the `deadlines` space. These numbers are stored, so a new job
// goes at the end.
enum class Deadline {
  Expiry,
  Emptiness,
  Rollover,
  Backfill,
  Purge,
  History,
  Abandonment,
  Delivery,
  Fill
};
inline constexpr std::size_t deadline_count = 9;

struct OpenShard {
  ShardNumber number = 0;
  // The shard takes the partition hashes from this one up to the next shard's first.
  std::uint32_t first_hash = 0;
  // The position of the shard's last record, or its start if it has none.
  Position last;

  bool operator==(const OpenShard&) const = default;
};

// A state of a vector index's entries.
struct Revision {
  // How many times an entry has changed.
  std::int64_t number = 0;
  // Random, since the number could repeat after the database had lost its last commits.
  std::int64_t stamp = 0;

  bool operator==(const Revision&) const = default;
};

struct VectorState {
  Revision revision;
  // The sum of list_excess() over the items that the index covers.
  std::int64_t list_excess = 0;

  bool operator==(const VectorState&) const = default;
};

// What a table has in the `history` space.
struct HistoryState {
  // The last change whose history has been trimmed. No read can go back before it.
  Position trimmed;
  std::int64_t bytes = 0;
  // Where each index that was built meanwhile became complete. It has no past before that.
  std::map<IndexId, Position> index_starts;

  bool operator==(const HistoryState&) const = default;
};

// Keeps a table readable as of a position. It lapses, in case the server that set it has died.
struct Pin {
  // A transfer's pin, which any server can release. It even holds back a deleted table's purge.
  static Pin lasting(Position position) { return {position, Instant::max()}; }
  bool is_lasting() const { return lapses_at == Instant::max(); }

  Position position;
  Instant lapses_at;

  bool operator==(const Pin&) const = default;
};

// The part of a table's state that changes with its writes. Locking a table locks this row.
struct Head {
  // Changes when the table's definition changes or the table is deleted. Versions have no order.
  std::int64_t version = 0;
  Position last_position;
  ShardNumber last_shard = 0;
  // The time of the last write, or else of creation.
  Instant last_write;
  std::int64_t records = 0;
  Usage usage;
  std::map<IndexId, Usage> index_usage;
  std::map<IndexId, VectorState> vector_states;
  // Sorted by first hash. Empty while the stream is off.
  std::vector<OpenShard> open_shards;
  std::vector<Task> tasks;
  // Absent while the table has no history.
  std::optional<HistoryState> history;
  std::vector<Pin> pins;
  // When each job next has work on this table. Rollover's is stored less one shard lifetime,
  // because --shard-lifetime can change between starts.
  std::array<std::optional<Instant>, deadline_count> deadlines;
  // The incarnation that owns the purge of a deleted table, while one is under way.
  std::optional<std::int64_t> purge_owner;

  std::optional<Instant>& deadline(Deadline job) {
    return deadlines.at(static_cast<std::size_t>(job));
  }
  std::optional<Instant> deadline(Deadline job) const {
    return deadlines.at(static_cast<std::size_t>(job));
  }
  // Sets the job's deadline, unless it already has an earlier one.
  void bring_forward(Deadline job, Instant due);

  // Call under the lock: a position taken earlier could commit after a higher one, and a reader
  // already past it would miss the record.
  Position take_position(Instant now);

  OpenShard& shard_for(std::uint32_t partition_hash);

  // These give zeros for an index that has never had an entry.
  Usage usage_of(IndexId index) const;
  VectorState vector_state_of(IndexId index) const;

  // The backfill of this index, or null once it is complete.
  const BuildIndex* backfill_of(IndexId index) const;
  // Whether writers maintain this item's entry. If not, the backfill has yet to reach it.
  bool covers(IndexId index, std::string_view item_key) const;

  // What a task has yet to erase of this space. Null if none is erasing any of it.
  const EraseRows* erasure_of(storage::Space space) const;

  Bytes encode() const;
  // These throw storage::Damage unless encode() made the bytes.
  static Head decode(std::string_view bytes);
  static std::int64_t decode_version(std::string_view bytes);

  bool operator==(const Head&) const = default;
};

}  // namespace freshet::engine
