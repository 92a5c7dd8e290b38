// The part of a check that compares a table's past values with their log, and with the head.

#include "engine/check/audit.hpp"
#include "engine/format/history_rows.hpp"

namespace freshet::engine {

void check_history(Audit& audit, const AuditedTable& audited) {
  using storage::Space;
  const TableId& id = audited.table.id;
  const storage::KeyRange log = history_rows::oldest_log_entries(id, 1).range;
  std::int64_t logged_bytes = 0;
  std::int64_t stored_bytes = 0;
  const auto visit = [&](const storage::RowKey& row, const Bytes& value) {
    if (log.contains(row.key)) {
      logged_bytes += history_rows::LogEntry::decode(id, {row.key, value}).bytes;
    } else {
      stored_bytes += std::ssize(history_rows::PastValueKey::decode(row.key).row_key);
      stored_bytes += std::ssize(value);
    }
  };
  if (!audit.scan(Space::History, id.text(), visit, audited.doomed(Space::History))) return;

  // A deleted table keeps its count for as long as a transfer reads it, though its rows are doomed.
  const auto& history = audited.head.history;
  const std::int64_t counted = history && !audited.table.deleted ? history->bytes : 0;
  if (logged_bytes != counted || stored_bytes != counted) {
    audit.fault(id, "its history does not add up to the size that its head counts");
  }
}

}  // namespace freshet::engine
