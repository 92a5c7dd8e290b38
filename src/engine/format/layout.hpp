#pragma once

#include <string>

#include "engine/format/head.hpp"
#include "model/arn.hpp"
#include "storage/store.hpp"

// Where each row lives. The keys of items and index entries are in item_keys.hpp.
namespace freshet::engine::layout {

using storage::RowKey;
using storage::Scan;

// Guards names, streams and counters. Taken together with the locks of the tables concerned.
inline constexpr const char* catalog_lock = "catalog";
// Guards idempotency tokens, since two uses of one token need not share a table.
inline constexpr const char* tokens_lock = "tokens";

RowKey incarnation();
RowKey clock_offset();
RowKey label_floor();

RowKey name(const TableArn& arn);
Scan names_in(const Namespace& owner, const TableName& after, std::size_t limit);
TableName table_name_in(std::string_view name_key);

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
Position position_in(std::string_view record_key);

RowKey deadline(Deadline job, Instant due, const TableId& table);
Scan deadlines_due(Deadline job, Instant by, std::size_t limit);
TableId table_in(std::string_view deadline_key);

// The bytes that begin the key of every entry of that index.
Bytes index_prefix(IndexId index);

struct ExpiryEntry {
  Instant due;
  Bytes item_key;
};
RowKey expiry(const TableId& table, IndexId index, Instant due, std::string_view item_key);
Scan expiries_from(const TableId& table, IndexId index, Instant earliest, std::size_t limit);
ExpiryEntry expiry_in(std::string_view expiry_key);

RowKey token(const Namespace& owner, std::string_view token);

// Every row of a scope.
Scan whole(storage::Space space, std::string scope, std::size_t limit);

}  // namespace freshet::engine::layout
