// The part of a check that compares an outbox, or a Kinesis stream's records, with the head.

#include "engine/check/audit.hpp"
#include "engine/format/kinesis_rows.hpp"
#include "engine/format/layout.hpp"
#include "engine/format/outbox_rows.hpp"

namespace freshet::engine {

void check_outbox(Audit& audit, const AuditedTable& audited) {
  const Table& table = audited.table;
  const bool is_held =
      table.replication && table.replication->lag && !table.replication->lag->delay;
  const storage::KeyRange entries = outbox_rows::entries_of(table.id, 1).range;
  const auto visit = [&](const storage::RowKey& row, const Bytes& value) {
    if (!entries.contains(row.key)) return;
    const auto entry = outbox_rows::Entry::decode({row.key, value});
    const storage::RowKey claim = outbox_rows::claim(table.id, entry.item_key);
    if (entry.position > audited.head.last_position) {
      audit.fault(row, "has a position that has not been issued");
    } else if (!is_held && !audited.head.deadline(Deadline::Delivery)) {
      audit.fault(row, "waits for a delivery that is not due at any time");
    } else if (!audit.raw().read({.keys = {claim}}).values[0]) {
      audit.fault(claim, is_missing);
    }
  };
  audit.scan(storage::Space::Outbox, table.id.text(), visit,
             audited.doomed(storage::Space::Outbox));
}

void check_kinesis_stream(Audit& audit, const AuditedTable& audited) {
  const Table& table = audited.table;
  if (table.deleted) return;
  std::int64_t records = 0;
  const auto visit = [&](const storage::RowKey& row, const Bytes& value) {
    kinesis_rows::Record::decode(value);
    ++records;
    if (row.key.size() != layout::record_key_bytes ||
        layout::shard_in(row.key) > table.kinesis->shards ||
        layout::position_in(row.key) > audited.head.last_position) {
      audit.fault(row, "lies outside its shard");
    }
  };
  if (audit.scan(storage::Space::Records, table.id.text(), visit) &&
      records != audited.head.records) {
    audit.fault(table.id, "its head miscounts its Kinesis records");
  }
  audit.summary.records += static_cast<std::size_t>(records);
}

}  // namespace freshet::engine
