#pragma once

#include <string>

#include "engine/format/head.hpp"
#include "engine/schema/transfer.hpp"
#include "model/arn.hpp"
#include "storage/store.hpp"

// Where each row lives. The keys of items and index entries are in item_keys.hpp.
namespace freshet::engine::layout {

using storage::RowKey;
using storage::Scan;

// Guards names, streams and counters. Taken together with the locks of the tables concerned.
inline constexpr const char* catalog_lock = "catalog";
// Guards an idempotency token, since two uses of one token need not share a table. There are 256 of
// these locks, so that unrelated transactions seldom wait for each other.
std::string token_lock(std::string_view token_key);
// Whether a row of `heads` is one of the locks above, and not a table's head.
bool is_shared_lock(std::string_view scope);

RowKey incarnation();
RowKey clock_offset();
RowKey label_floor();

RowKey name(const TableArn& arn);
Scan names_in(const Namespace& owner, const TableName& after, std::size_t limit);
// The table name that a row of `names` or `streams` is filed under.
TableArn arn_in(const RowKey& row);

RowKey table(const TableId& id);
RowKey head(const TableId& id);

RowKey stream(const StreamArn& arn);
Scan streams_in(const Namespace& owner, const std::optional<TableName>& table, std::size_t limit);

RowKey shard(const TableId& table, const StreamLabel& stream, const ShardId& id);
Scan shards_of(const TableId& table, const StreamLabel& stream, std::size_t limit);

RowKey record(const TableId& table, ShardNumber shard, Position position);
// The records after position `after`, up to and including `last`.
Scan records_of(const TableId& table, ShardNumber shard, Position after, Position last,
                std::size_t limit);
inline constexpr std::size_t record_key_bytes = sizeof(ShardNumber) + sizeof(Position::micros);
ShardNumber shard_in(std::string_view record_key);
Position position_in(std::string_view record_key);

RowKey deadline(Deadline job, Instant due, const TableId& table);
Scan deadlines_due(Deadline job, Instant by, std::size_t limit);
Instant time_in(std::string_view deadline_key);

// A queue in the same space, of deleted tables whose streams can no longer be read.
RowKey unlisted(const TableId& table);
Scan all_unlisted(std::size_t limit);
// Reads the key of a deadline or of that queue.
TableId table_in(std::string_view deadline_key);

// The bytes that begin the key of every entry of that index.
Bytes index_prefix(IndexId index);

struct ExpiryEntry {
  Instant due;
  Bytes item_key;
};
RowKey expiry(const TableId& table, IndexId index, Instant due, std::string_view item_key);
Scan expiries_from(const TableId& table, IndexId index, Instant earliest, std::size_t limit);
// Nullopt if the key is too short to be an entry's.
std::optional<ExpiryEntry> expiry_in(std::string_view expiry_key);

RowKey token(const Namespace& owner, std::string_view token);

RowKey snapshot(const std::string& account, std::string_view name);

RowKey transfer(const TransferArn& arn);
// Their keys are the range's first, followed by their ids.
Scan transfers_of(const Namespace& owner, TransferKind kind, std::size_t limit);
std::string_view transfer_id_in(std::string_view transfer_key);
// The queue is in the same space, under a scope that no account can have.
inline constexpr const char* transfer_queue = ":due";
RowKey queued_transfer(Instant due, const RowKey& transfer);
Scan transfers_due(Instant by, std::size_t limit);
RowKey transfer_queued_by(std::string_view queue_key);

// Every row of a scope.
Scan whole(storage::Space space, std::string scope, std::size_t limit);

// The table that a row belongs to, if its address says.
std::optional<TableId> owner_of(const RowKey& row);

}  // namespace freshet::engine::layout
