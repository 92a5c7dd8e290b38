#pragma once

#include <optional>
#include <vector>

#include "engine/txn/transaction.hpp"

// A table's past. While a lag, a pin or recovery needs it, each change also stores what its rows
// held before. A row as of some position is then its first past value after that position, or else
// the row.
namespace freshet::engine {

enum class HistoryNeed { None, Item, ItemAndIndexEntries };

// Which rows anything will want to read as they stood before this change.
HistoryNeed history_need(Transaction& txn, const LockedTable& locked, Position change);
// Stores what the rows hold now. Call before the change is staged.
void stage_history(Transaction& txn, LockedTable& locked, Position change,
                   std::vector<storage::RowKey> rows);

// Erases the history of up to that many changes that nothing has needed since `by`, and sets the
// next deadline. Returns whether there may be more.
bool trim_history(Transaction& txn, LockedTable& locked, Instant by, std::size_t max_changes);

// Turns rows of the present into those of an earlier position, or of the earliest one that the
// history still has. Make it after reading those rows, so that it knows all of their changes.
class Past {
 public:
  Past(const RawReader& source, const TableId& table, Position as_of);

  void rewind(const storage::RowKey& row, std::optional<Bytes>& value) const;
  // Rewinds a page that `scan` has returned, and moves the scan past it. Returns false if that was
  // the last page. The page may become empty, or grow to about twice the scan's limits.
  bool rewind_and_advance(storage::Scan& scan, storage::Snapshot& page) const;

 private:
  const RawReader& source_;
  // Absent if nothing has changed since.
  std::optional<Position> as_of_;
};

}  // namespace freshet::engine
