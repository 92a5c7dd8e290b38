// The methods of Kinesis that write and read records.

#include "base/ascii.hpp"
#include "engine/format/layout.hpp"
#include "engine/format/shard_iterator.hpp"
#include "engine/kinesis/kinesis.hpp"
#include "engine/kinesis/stream_lookup.hpp"
#include "engine/write/kinesis_feed.hpp"
#include "model/wording/kinesis.hpp"

namespace freshet::engine {

namespace {

constexpr Duration kinesis_iterator_lifetime = std::chrono::minutes(5);
constexpr std::size_t max_kinesis_page_bytes = std::size_t{4} << 20;

ShardNumber shard_for(const KinesisPut& put, std::size_t shards) {
  if (!put.explicit_hash) return kinesis_rows::shard_for_key(put.partition_key, shards);
  if (const auto shard = kinesis_rows::shard_for_hash(*put.explicit_hash, shards)) return *shard;
  throw wording::kinesis::bad_hash_key();
}

ShardNumber shard_named(const KinesisIteratorRequest& request, std::size_t shards) {
  const std::string_view id = request.shard_id;
  const ShardNumber shard = parse_whole<ShardNumber>(id.substr(id.find('-') + 1)).value_or(shards);
  if (shard < shards && id == kinesis_rows::shard_id(shard)) return shard;
  throw wording::kinesis::shard_not_found(id, request.stream.name, request.stream.owner.account);
}

Position position_before(const KinesisIteratorRequest& request, const FoundTable& holder,
                         ShardNumber shard) {
  using enum IteratorRequest::Type;
  if (request.type == TrimHorizon) return {};
  if (request.type == Latest) return holder.head.last_position;
  if (request.type == AtTimestamp) {
    if (request.timestamp > holder.now) throw wording::kinesis::future_timestamp();
    return std::max(Position::at(request.timestamp).previous(), Position());
  }
  const auto position = kinesis_rows::position_of(request.sequence_number, holder.table->id, shard);
  if (!position || *position > holder.head.last_position ||
      *position < Position::at(holder.table->created_at)) {
    throw wording::kinesis::bad_sequence_number(request.sequence_number, request.shard_id,
                                                request.stream.name, request.stream.owner.account);
  }
  return request.type == AtSequenceNumber ? position->previous() : *position;
}

// Unlike an iterator of DynamoDB Streams, one of these has no stream label.
ShardIterator decode_kinesis_iterator(std::string_view text) try {
  ShardIterator iterator = ShardIterator::decode(text);
  if (!iterator.stream.text().empty()) throw wording::kinesis::bad_iterator();
  return iterator;
} catch (const ApiError&) {
  throw wording::kinesis::bad_iterator();
}

}  // namespace

std::vector<KinesisReceipt> Kinesis::put(const KinesisArn& arn, std::vector<KinesisPut> puts,
                                         bool is_dry_run) {
  const TableId id = find_active_holder(context_, arn).table->id;
  Transaction txn(context_, {id.text()}, {layout::table(id)});
  LockedTable* stream = txn.live_table(id);
  if (stream == nullptr) throw kinesis_stream_not_found(arn);
  txn.require_room();

  std::vector<KinesisReceipt> receipts;
  receipts.reserve(puts.size());
  for (KinesisPut& put : puts) {
    const ShardNumber shard = shard_for(put, stream->table().kinesis->shards);
    const Position position = stage_kinesis_record(
        txn, *stream, shard, {std::move(put.partition_key), std::move(put.data)});
    receipts.push_back(
        {kinesis_rows::shard_id(shard), kinesis_rows::sequence_number(id, shard, position)});
  }
  if (is_dry_run) throw wording::kinesis::dry_run();
  txn.commit();
  context_.items_written += puts.size();
  return receipts;
}

std::string Kinesis::iterator(const KinesisIteratorRequest& request) {
  const FoundTable holder = find_active_holder(context_, request.stream);
  const ShardNumber shard = shard_named(request, holder.table->kinesis->shards);
  return ShardIterator{.table_name = holder.table->arn.table,
                       .table = holder.table->id,
                       .shard_number = shard,
                       .after = position_before(request, holder, shard),
                       .issued = holder.now}
      .encode();
}

KinesisPage Kinesis::records(const Namespace& caller, std::string_view iterator_text,
                             std::size_t limit, bool is_observer) {
  ShardIterator iterator = decode_kinesis_iterator(iterator_text);
  const KinesisArn arn{caller, iterator.table_name.text()};
  const FoundTable holder = find_active_holder(context_, arn);
  const Table& table = *holder.table;
  if (table.id != iterator.table) throw kinesis_stream_not_found(arn);
  if (iterator.shard_number >= table.kinesis->shards) throw wording::kinesis::bad_iterator();
  if (iterator.issued < holder.now - kinesis_iterator_lifetime) {
    throw wording::kinesis::iterator_expired(format_timestamp(iterator.issued),
                                             format_timestamp(holder.now));
  }
  if (!is_observer && context_.mishaps.strikes(caller.account, Mishap::EmptyPage)) limit = 0;

  // Old records are passed over even before the sweep has erased them. One record more than the
  // page shows whether the reader is behind.
  const Position after =
      std::max(iterator.after, Position::at(holder.now - table.kinesis->retention()));
  storage::Scan scan =
      kinesis_rows::records_after(table.id, iterator.shard_number, after, limit + 1);
  scan.max_bytes = max_kinesis_page_bytes;
  const storage::Snapshot found = context_.read({.keys = {layout::table(table.id)}, .scan = scan});
  // A purge may have erased some of the records since the stream was looked up.
  if (!found.values[0] || decode<Table>(*found.values[0]).deleted)
    throw kinesis_stream_not_found(arn);

  KinesisPage page{.is_withheld = limit == 0};
  for (const storage::Row& row : std::span(found.rows).first(std::min(limit, found.rows.size()))) {
    iterator.after = layout::position_in(row.key);
    auto [partition_key, data] = kinesis_rows::Record::decode(row.value);
    page.records.push_back(
        {kinesis_rows::sequence_number(table.id, iterator.shard_number, iterator.after),
         iterator.after.time(), std::move(partition_key), std::move(data)});
  }
  if (found.cut_short) {
    const Instant reached = layout::position_in(found.rows.back().key).time();
    page.behind = std::max<Duration>(holder.now - reached, std::chrono::milliseconds(1));
  }
  iterator.issued = holder.now;
  page.next_iterator = iterator.encode();
  return page;
}

}  // namespace freshet::engine
