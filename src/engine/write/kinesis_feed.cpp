#include "engine/write/kinesis_feed.hpp"

#include "engine/format/change_data.hpp"
#include "engine/format/layout.hpp"

namespace freshet::engine {

namespace {

constexpr std::size_t max_change_record_bytes = std::size_t{1} << 20;

// Late records wait under the first shard number that no reader can ask for.
ShardNumber waiting_line_of(const LockedTable& stream) { return stream.table().kinesis->shards; }

ShardNumber shard_of(const LockedTable& stream, const kinesis_rows::Record& record) {
  return kinesis_rows::shard_for_key(record.partition_key, stream.table().kinesis->shards);
}

Misdelivery chance_misdelivery(Context& context, const Table& table) {
  const auto number = context.mishaps.strikes(table.arn.owner.account, Mishap::Misdelivery);
  if (!number) return Misdelivery::None;
  return *number % 2 == 0 ? Misdelivery::Repeated : Misdelivery::Late;
}

}  // namespace

Position stage_kinesis_record(Transaction& txn, LockedTable& stream, ShardNumber shard,
                              const kinesis_rows::Record& record) {
  const Position position = stream.head.take_position(txn.now());
  ++stream.head.records;
  txn.append_record(layout::record(stream.id(), shard, position), record.encode());
  return position;
}

void feed_destination(Transaction& txn, const Table& table, const ItemChange& change,
                      Position position) {
  LockedTable* stream = txn.live_table(*table.live_destination()->stream);
  if (stream == nullptr) return;
  const kinesis_rows::Record record{
      change_partition_key(change.row.key),
      change_data(table, position, {change.key, change.before, change.after, change.cause})};
  // AWS drops it too.
  if (record.data.size() > max_change_record_bytes) return;

  const bool is_injected = change.misdelivery != Misdelivery::None;
  const Misdelivery misdelivery =
      is_injected ? change.misdelivery : chance_misdelivery(txn.context(), table);
  if (misdelivery == Misdelivery::Late) {
    stage_kinesis_record(txn, *stream, waiting_line_of(*stream), record);
    const Duration lateness = is_injected ? longest_lateness : Mishaps::longest_lag;
    stream->head.bring_forward(Deadline::Delivery, txn.now() + lateness);
    return;
  }

  const ShardNumber shard = shard_of(*stream, record);
  stage_kinesis_record(txn, *stream, shard, record);
  if (misdelivery == Misdelivery::Repeated) stage_kinesis_record(txn, *stream, shard, record);
  // The late records have now been overtaken.
  if (auto& due = stream->head.deadline(Deadline::Delivery)) due = Instant();
}

bool release_late_records(Transaction& txn, LockedTable& stream) {
  constexpr std::size_t records_per_step = 256;
  const storage::Scan line =
      kinesis_rows::records_after(stream.id(), waiting_line_of(stream), {}, records_per_step);
  const storage::Snapshot page = txn.read({.scan = line});
  for (const storage::Row& row : page.rows) {
    const auto record = kinesis_rows::Record::decode(row.value);
    txn.erase({line.space, line.scope, row.key});
    --stream.head.records;
    stage_kinesis_record(txn, stream, shard_of(stream, record), record);
  }
  if (!page.cut_short) stream.head.deadline(Deadline::Delivery).reset();
  return page.cut_short;
}

}  // namespace freshet::engine
