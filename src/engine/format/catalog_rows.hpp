#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/codec.hpp"
#include "engine/format/position.hpp"
#include "engine/options.hpp"
#include "engine/schema/description.hpp"
#include "engine/schema/table_spec.hpp"
#include "engine/schema/table_tags.hpp"
#include "model/arn.hpp"
#include "storage/key_range.hpp"

// The rows that change rarely. They are stored as JSON, for whoever opens the database.
namespace freshet::engine {

// A deleted vector index, which a control-plane delay keeps DELETING. Only descriptions use it.
struct DeletingIndex {
  IndexSpec spec;
  Instant until;
};

// Hides a table's latest changes from one kind of reader.
struct Lag {
  // The last change that such a reader sees.
  Position last_visible(Instant now) const {
    return delay ? std::max(since, Position::at(now - *delay)) : since;
  }
  // When it will see the change at this position.
  Instant hides_until(Position change) const {
    if (change <= since) return Instant::min();
    return delay ? change.time() + *delay : Instant::max();
  }

  // The last change that was visible when the lag began.
  Position since;
  // Without one, later changes are held until the lag is released.
  std::optional<Duration> delay;
};

// Where a table's unbroken history begins.
struct RecoveryStart {
  Instant time;
  // The last change before that. It has to be known, since positions can run ahead of the clock.
  Position position;
};

// A replica in another region. It repeats what it takes to know which locks a change needs.
struct Peer {
  TableId id;
  bool is_filling = false;
  std::optional<TableId> destination;
};

// What a table has while it is one replica of a global table.
struct Replication {
  bool is_strong() const { return consistency == Consistency::Strong; }

  // These three are the same in every replica.
  Consistency consistency = Consistency::Eventual;
  std::optional<std::string> witness;
  std::optional<Lag> lag;

  std::vector<Peer> peers;
  // The replica that this one was made from.
  std::optional<TableId> source;
  bool disassociation_protection = true;
};

struct Table {
  TableId id;
  TableArn arn;
  // The version that the head had when this definition was stored.
  std::int64_t version = 0;
  TableSpec spec;
  // What the spec's `freshet:` tags say.
  TagSettings settings;

  Instant created_at;
  // These are set only under --control-plane-delay. Otherwise a clock that is set back could make
  // an ACTIVE table CREATING again.
  std::optional<Instant> creating_until;
  std::optional<Instant> updating_until;
  // When the vector index that is being added starts to be reported as backfilling.
  std::optional<Instant> allocating_until;
  std::optional<DeletingIndex> deleting_index;
  bool deleted = false;
  // A snapshot's copy of a table, or a table that is being restored. No request can reach it.
  bool unnamed = false;
  // Tokens that were used before a restore say nothing about the restored table.
  std::optional<Instant> restored_at;
  // A restore, an import or a new replica has yet to store all of its items, so it is CREATING.
  bool is_filling = false;
  std::optional<RestoreSummary> restore;
  // Present while the spec has recovery on.
  std::optional<RecoveryStart> recovery_start;

  std::optional<Lag> read_lag;
  std::optional<Lag> index_lag;
  std::optional<Lag> stream_lag;

  std::optional<Replication> replication;
  // The keys that a new replica has yet to copy.
  std::optional<storage::KeyRange> unfilled;
  // Whether it may have rows in the outbox.
  bool was_replicated = false;
  std::vector<Destination> destinations;
  // Present if this is no table of DynamoDB's, but holds the records of a Kinesis stream.
  std::optional<KinesisSettings> kinesis;

  std::optional<StreamLabel> latest_stream;
  std::map<std::string, IndexId> index_ids;
  std::optional<IndexId> expiry_index;
  IndexId last_index = 0;

  StreamArn stream_arn(const StreamLabel& label) const { return {arn.owner, arn.table, label}; }
  Duration retention(const Options& options) const {
    return settings.retention.value_or(options.retention);
  }
  // Recovery must be on.
  Instant earliest_restorable(Instant now) const {
    return std::max(recovery_start->time, now - std::chrono::days(*spec.recovery_days));
  }
  // Null unless one is active.
  const Destination* live_destination() const {
    const auto live =
        std::ranges::find(destinations, DestinationStatus::Active, &Destination::status);
    return live == destinations.end() ? nullptr : &*live;
  }

  bool is_strongly_replicated() const { return replication && replication->is_strong(); }

  bool enforces_capacity(const Options& options) const {
    return settings.enforce_capacity.value_or(options.enforce_capacity);
  }
};

struct Name {
  TableId table;
  // Set while a control-plane delay keeps the table DELETING. After it, the name is free.
  std::optional<Instant> free_at;

  bool is_taken(Instant now) const { return !free_at || now < *free_at; }
};

struct Stream {
  TableName table_name;
  StreamLabel label;
  TableId table;
  KeySchema key;
  StreamViewType view = StreamViewType::KeysOnly;
  ShardIdForm shard_ids = ShardIdForm::Table;
  Instant created_at;
  bool enabled = true;
  // Set while a control-plane delay keeps the stream ENABLING or DISABLING.
  std::optional<Instant> changing_until;
  // A copy of the table's, since GetRecords reads no definition.
  std::optional<Lag> lag;
};

struct Shard {
  ShardId id;
  ShardNumber number = 0;
  StreamLabel stream;
  std::optional<ShardId> parent;
  // A position below that of the shard's first record.
  Position start;
  // The last record that retention removed, or else the start.
  Position trimmed;
  // Set once the shard is closed: the position of its last record, or its start if it has none.
  std::optional<Position> end;
  Instant opened_at;
  std::optional<Instant> closed_at;
  // How many of its nearest ancestors closed without a record.
  int idle_ancestors = 0;
};

struct SavedTable {
  TableArn arn;
  TableSpec spec;
  // The unnamed table that holds the items. The replicas of a global table share one.
  TableId copy;
  std::optional<Replication> replication;
  std::vector<Destination> destinations;
};

struct SavedKinesisStream {
  TableId id;
  TableArn holder;
  KinesisSettings settings;
};

// An account's tables, as they stood at one moment.
struct SavedAccount {
  Instant taken_at;
  std::int64_t items = 0;
  std::vector<SavedTable> tables;
  std::vector<SavedKinesisStream> kinesis_streams;
};

// `Row` is a Table, Name, Stream, Shard, SavedAccount or TransferRow. Decoding other bytes
// throws storage::Damage.
template <class Row>
Bytes encode(const Row& row);
template <class Row>
Row decode(std::string_view bytes);

template <class Row>
std::optional<Row> decode_if_present(const std::optional<Bytes>& value) {
  return value ? std::optional(decode<Row>(*value)) : std::nullopt;
}

// Whether a control-plane delay that ends at `until` is still running.
inline bool is_delayed(const std::optional<Instant>& until, Instant now) {
  return until && now < *until;
}

}  // namespace freshet::engine
