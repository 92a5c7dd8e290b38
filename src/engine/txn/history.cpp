#include "engine/txn/history.hpp"

#include <algorithm>
#include <map>

#include "engine/format/history_rows.hpp"
#include "engine/format/layout.hpp"

namespace freshet::engine {
namespace {

using history_rows::LogEntry;

// Under recovery, most past values are older than any that a read wants.
constexpr std::size_t past_values_per_step = 8192;

Instant lagged_until(const Table& table, const Options& options, Position change) {
  Instant until = Instant::min();
  if (table.read_lag) until = table.read_lag->hides_until(change);
  if (table.index_lag) until = std::max(until, table.index_lag->hides_until(change));
  if (options.realistic_seed) until = std::max(until, change.time() + Mishaps::longest_lag);
  return until;
}

// When no pin, and no restore to a point in time, can need the change any more.
Instant held_until(const LockedTable& locked, Position change) {
  Instant until = Instant::min();
  if (const auto days = locked.table().spec.recovery_days) {
    // A client may round the window's start down to a whole second.
    until = change.time() + std::chrono::days(*days) + std::chrono::seconds(1);
  }
  for (const Pin& pin : locked.head.pins) {
    if (pin.position < change) until = std::max(until, pin.lapses_at);
  }
  return until;
}

// When the history of this change may go. Past the bound, a lag cannot keep it.
Instant kept_until(const LockedTable& locked, const Options& options, Position change) {
  const Instant held = held_until(locked, change);
  if (locked.head.history->bytes > options.max_lag_bytes) return held;
  return std::max(held, lagged_until(locked.table(), options, change));
}

void trim_at(Transaction& txn, Head& head, Instant due) {
  if (due != Instant::max()) head.bring_forward(Deadline::History, std::max(due, txn.now()));
}

struct PastValue {
  Position change;
  Bytes value;
};

// Cuts the range off after this key, in the direction of the scan.
void end_at(storage::Scan& scan, const Bytes& last_key) {
  if (scan.backward) {
    scan.range.from = last_key;
  } else {
    scan.range.to = storage::key_after(last_key);
  }
}

// What each row in the range held at `as_of`, for those that have changed since. If they pass the
// scan's limits, it shortens the range instead.
std::map<Bytes, PastValue> values_as_of(const RawReader& source, storage::Scan& covered,
                                        Position as_of) {
  const CheckedReader checked{source};
  std::map<Bytes, PastValue> found;
  std::size_t bytes = 0;
  std::size_t rows_seen = 0;
  Bytes last_key;
  storage::scan_while(checked, history_rows::past_values_of(covered), [&](const storage::Row& row) {
    const auto [key, change] = history_rows::PastValueKey::decode(row.key);
    if (!covered.range.contains(key)) return true;
    if (key != last_key) {
      if (found.size() >= covered.max_rows || bytes >= covered.max_bytes ||
          rows_seen >= past_values_per_step) {
        end_at(covered, last_key);
        return false;
      }
      last_key = key;
    }
    ++rows_seen;
    if (change <= as_of) return true;
    PastValue& earliest = found.try_emplace(last_key, PastValue{change, {}}).first->second;
    if (change > earliest.change) return true;
    bytes = bytes - earliest.value.size() + row.value.size();
    earliest = {change, row.value};
    return true;
  });
  return found;
}

}  // namespace

HistoryNeed history_need(Transaction& txn, const LockedTable& locked, Position change) {
  const Table& table = locked.table();
  if (table.unnamed || table.is_filling) return HistoryNeed::None;
  if (lagged_until(table, txn.context().options, change) > txn.now()) {
    return HistoryNeed::ItemAndIndexEntries;
  }
  return held_until(locked, change) > txn.now() ? HistoryNeed::Item : HistoryNeed::None;
}

void stage_history(Transaction& txn, LockedTable& locked, Position change,
                   std::vector<storage::RowKey> rows) {
  LogEntry entry{.change = change, .changed_rows = std::move(rows)};
  if (entry.changed_rows.size() > 1) txn.prefetch(entry.changed_rows);
  for (const storage::RowKey& row : entry.changed_rows) {
    Bytes before = txn.get(row).value_or(Bytes());
    entry.bytes += std::ssize(row.key) + std::ssize(before);
    txn.put(history_rows::past_value(row, change), std::move(before));
  }
  txn.put(entry.row(locked.id()), entry.encode());

  Head& head = locked.head;
  if (!head.history) head.history.emplace();
  head.history->bytes += entry.bytes;
  trim_at(txn, head, kept_until(locked, txn.context().options, change));
}

bool trim_history(Transaction& txn, LockedTable& locked, Instant by, std::size_t max_changes) {
  Head& head = locked.head;
  head.deadline(Deadline::History).reset();
  std::erase_if(head.pins, [&](const Pin& pin) { return pin.lapses_at <= txn.now(); });
  for (const Pin& pin : head.pins) trim_at(txn, head, pin.lapses_at);
  if (!head.history) return false;

  const storage::Read read{.scan = history_rows::oldest_log_entries(locked.id(), max_changes)};
  const storage::Snapshot oldest = txn.read(read);
  for (const storage::Row& row : oldest.rows) {
    const LogEntry entry = LogEntry::decode(locked.id(), row);
    if (const Instant due = kept_until(locked, txn.context().options, entry.change); due > by) {
      trim_at(txn, head, due);
      return false;
    }
    for (const storage::RowKey& changed : entry.changed_rows) {
      txn.erase(history_rows::past_value(changed, entry.change));
    }
    txn.erase(entry.row(locked.id()));
    head.history->bytes -= entry.bytes;
    head.history->trimmed = entry.change;
  }
  if (oldest.cut_short) {
    trim_at(txn, head, txn.now());
  } else {
    head.history.reset();
  }
  return oldest.cut_short;
}

Past::Past(const RawReader& source, const TableId& table, Position as_of) : source_(source) {
  const storage::Read read{.keys = {layout::head(table)}};
  const std::optional<Bytes> row = read_checked(source, read).values[0];
  const Head head = row ? Head::decode(*row) : Head();
  if (head.history && as_of < head.last_position) {
    as_of_ = std::max(as_of, head.history->trimmed);
  }
}

void Past::rewind(const storage::RowKey& row, std::optional<Bytes>& value) const {
  if (!as_of_) return;
  const storage::Read read{.scan = history_rows::first_past_value_after(row, *as_of_)};
  storage::Snapshot first = read_checked(source_, read);
  if (first.rows.empty()) return;
  value = std::move(first.rows[0].value);
  if (value->empty()) value.reset();
}

bool Past::rewind_and_advance(storage::Scan& scan, storage::Snapshot& page) const {
  if (!as_of_) return storage::advance(scan, page);
  storage::Scan covered = scan;
  if (page.cut_short) end_at(covered, page.rows.back().key);
  std::map<Bytes, PastValue> changed = values_as_of(source_, covered, *as_of_);

  std::erase_if(page.rows, [&](const storage::Row& row) {
    return !covered.range.contains(row.key) || changed.contains(row.key);
  });
  for (auto& [key, past] : changed) {
    if (!past.value.empty()) page.rows.push_back({key, std::move(past.value)});
  }
  std::ranges::sort(page.rows, {}, &storage::Row::key);
  if (scan.backward) std::ranges::reverse(page.rows);

  if (covered.range == scan.range) return false;
  if (scan.backward) {
    scan.range.to = covered.range.from;
  } else {
    scan.range.from = covered.range.to;
  }
  return true;
}

}  // namespace freshet::engine
