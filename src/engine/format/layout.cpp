#include "engine/format/layout.hpp"

#include <algorithm>

#include "base/packing.hpp"

namespace freshet::engine::layout {
namespace {

using storage::KeyRange;
using storage::Space;

Bytes terminated(const std::string& text) { return text + '\0'; }

// Encodes ASCII text so that it sorts in descending order.
Bytes descending(const std::string& text) {
  Bytes bytes = terminated(text);
  for (char& byte : bytes) byte = static_cast<char>(~byte);
  return bytes;
}

Bytes packed_time(Instant instant) {
  Bytes bytes;
  pack(bytes, std::max<std::int64_t>(micros_of(instant), 0));
  return bytes;
}

Bytes record_key(ShardNumber shard, Position position) {
  Bytes key;
  pack(key, shard);
  pack(key, position.micros);
  return key;
}

std::string scope_of(Deadline job) {
  constexpr std::array<const char*, deadline_count> scopes = {
      "expiry",  "emptiness",   "rollover", "backfill", "purge",
      "history", "abandonment", "delivery", "fill"};
  return scopes.at(static_cast<std::size_t>(job));
}

}  // namespace

std::string token_lock(std::string_view token_key) {
  return "tokens-" + to_hex(token_key.substr(0, 1));
}

bool is_shared_lock(std::string_view scope) {
  return scope == catalog_lock || scope.starts_with("tokens-");
}

RowKey incarnation() { return {Space::Counters, "", "incarnation"}; }
RowKey clock_offset() { return {Space::Counters, "", "clock_offset"}; }
RowKey label_floor() { return {Space::Counters, "", "label_floor"}; }

RowKey name(const TableArn& arn) {
  return {Space::Names, arn.owner.account, terminated(arn.owner.region) + arn.table.text()};
}

Scan names_in(const Namespace& owner, const TableName& after, std::size_t limit) {
  const KeyRange range{storage::key_after(name({owner, after}).key),
                       storage::prefix_end(terminated(owner.region))};
  return {Space::Names, owner.account, range, limit};
}

TableArn arn_in(const RowKey& row) {
  const std::size_t region_end = row.key.find('\0');
  const std::string rest = row.key.substr(region_end + 1);
  return {{row.scope, row.key.substr(0, region_end)}, TableName(rest.substr(0, rest.find('\0')))};
}

RowKey table(const TableId& id) { return {Space::Tables, "", id.text()}; }
RowKey head(const TableId& id) { return {Space::Heads, id.text(), ""}; }

RowKey stream(const StreamArn& arn) {
  return {
      Space::Streams, arn.owner.account,
      terminated(arn.owner.region) + terminated(arn.table.text()) + descending(arn.label.text())};
}

Scan streams_in(const Namespace& owner, const std::optional<TableName>& table, std::size_t limit) {
  const Bytes prefix = terminated(owner.region) + (table ? terminated(table->text()) : "");
  return {Space::Streams, owner.account, KeyRange::with_prefix(prefix), limit};
}

RowKey shard(const TableId& table, const StreamLabel& stream, const ShardId& id) {
  return {Space::Shards, table.text(), terminated(stream.text()) + id.text()};
}

Scan shards_of(const TableId& table, const StreamLabel& stream, std::size_t limit) {
  return {Space::Shards, table.text(), KeyRange::with_prefix(terminated(stream.text())), limit};
}

RowKey record(const TableId& table, ShardNumber shard, Position position) {
  return {Space::Records, table.text(), record_key(shard, position)};
}

Scan records_of(const TableId& table, ShardNumber shard, Position after, Position last,
                std::size_t limit) {
  const KeyRange range{storage::key_after(record_key(shard, after)),
                       storage::key_after(record_key(shard, last))};
  return {Space::Records, table.text(), range, limit};
}

ShardNumber shard_in(std::string_view record_key) {
  return Unpacker(record_key).take<ShardNumber>();
}

Position position_in(std::string_view record_key) {
  return {Unpacker(record_key.substr(sizeof(ShardNumber))).take<std::int64_t>()};
}

RowKey deadline(Deadline job, Instant due, const TableId& table) {
  return {Space::Deadlines, scope_of(job), packed_time(due) + table.text()};
}

Scan deadlines_due(Deadline job, Instant by, std::size_t limit) {
  return {Space::Deadlines, scope_of(job), {"", storage::prefix_end(packed_time(by))}, limit};
}

Instant time_in(std::string_view deadline_key) {
  return instant_at(Unpacker(deadline_key).take<std::int64_t>());
}

RowKey unlisted(const TableId& table) {
  return {Space::Deadlines, "unlisted", packed_time(Instant()) + table.text()};
}

Scan all_unlisted(std::size_t limit) { return whole(Space::Deadlines, "unlisted", limit); }

TableId table_in(std::string_view deadline_key) {
  deadline_key.remove_prefix(std::min(deadline_key.size(), sizeof(std::int64_t)));
  return TableId(std::string(deadline_key));
}

Bytes index_prefix(IndexId index) {
  Bytes prefix;
  pack(prefix, index);
  return prefix;
}

RowKey expiry(const TableId& table, IndexId index, Instant due, std::string_view item_key) {
  return {Space::Expiries, table.text(), (index_prefix(index) + packed_time(due)).append(item_key)};
}

Scan expiries_from(const TableId& table, IndexId index, Instant earliest, std::size_t limit) {
  const Bytes prefix = index_prefix(index);
  return {Space::Expiries,
          table.text(),
          {prefix + packed_time(earliest), storage::prefix_end(prefix)},
          limit};
}

std::optional<ExpiryEntry> expiry_in(std::string_view expiry_key) {
  if (expiry_key.size() < sizeof(IndexId) + sizeof(std::int64_t)) return std::nullopt;
  Unpacker key(expiry_key.substr(sizeof(IndexId)));
  const Instant due = instant_at(key.take<std::int64_t>());
  return ExpiryEntry{due, Bytes(key.rest())};
}

RowKey token(const Namespace& owner, std::string_view token) {
  return {Space::Tokens, "",
          sha256_of((terminated(owner.account) + terminated(owner.region)).append(token))};
}

RowKey snapshot(const std::string& account, std::string_view name) {
  return {Space::Snapshots, account, Bytes(name)};
}

RowKey transfer(const TransferArn& arn) {
  const Scan all = transfers_of(arn.table.owner, arn.kind, 1);
  return {all.space, all.scope, all.range.from + arn.id};
}

Scan transfers_of(const Namespace& owner, TransferKind kind, std::size_t limit) {
  const Bytes prefix =
      terminated(owner.region) + terminated(std::string(transfer_kinds.name_of(kind)));
  return {Space::Transfers, owner.account, KeyRange::with_prefix(prefix), limit};
}

std::string_view transfer_id_in(std::string_view transfer_key) {
  return transfer_key.substr(transfer_key.rfind('\0') + 1);
}

RowKey queued_transfer(Instant due, const RowKey& transfer) {
  return {Space::Transfers, transfer_queue,
          packed_time(due) + terminated(transfer.scope) + transfer.key};
}

Scan transfers_due(Instant by, std::size_t limit) {
  return {Space::Transfers, transfer_queue, {"", storage::prefix_end(packed_time(by))}, limit};
}

RowKey transfer_queued_by(std::string_view queue_key) {
  queue_key.remove_prefix(std::min(queue_key.size(), sizeof(std::int64_t)));
  const std::size_t end = queue_key.find('\0');
  return {Space::Transfers, std::string(queue_key.substr(0, end)),
          Bytes(queue_key.substr(end + 1))};
}

Scan whole(Space space, std::string scope, std::size_t limit) {
  return {space, std::move(scope), KeyRange::all(), limit};
}

std::optional<TableId> owner_of(const RowKey& row) {
  if (row.space == Space::Tables) return TableId(row.key);
  if (row.space == Space::Deadlines) return table_in(row.key);
  const bool scope_is_id = storage::sql_tables.at(index_of(row.space)).scope_column == "table_id";
  return scope_is_id && !is_shared_lock(row.scope) ? std::optional(TableId(row.scope))
                                                   : std::nullopt;
}

}  // namespace freshet::engine::layout
