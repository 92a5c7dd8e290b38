#include "engine/format/item_keys.hpp"
#include "engine/format/layout.hpp"
#include "engine/jobs/jobs.hpp"
#include "engine/write/expiry_index.hpp"
#include "engine/write/item_change.hpp"

namespace freshet::engine {
namespace {

struct DueItems {
  std::vector<storage::RowKey> rows;
  std::optional<Instant> next_due;
};

DueItems due_items(Transaction& txn, LockedTable& locked, Instant by, std::size_t most) {
  // No entry is earlier than the deadline. Starting there skips the dead rows that earlier steps
  // left.
  const Instant earliest = *locked.head.deadline(Deadline::Expiry);
  const storage::Scan scan =
      layout::expiries_from(locked.id(), locked.table().expiry_index.value(), earliest, most + 1);
  DueItems due;
  for (const storage::Row& row : txn.read({.scan = scan}).rows) {
    layout::ExpiryEntry entry = layout::expiry_in(row.key);
    if (entry.due > by || due.rows.size() == most) {
      due.next_due = entry.due;
      break;
    }
    due.rows.push_back({storage::Space::Items, locked.id().text(), std::move(entry.item_key)});
  }
  return due;
}

// A step holds its items in memory, so it takes fewer from a table of large ones.
std::size_t rows_to_expire(Run& run, const Usage& usage) {
  constexpr std::int64_t step_bytes = 4 << 20;
  const std::int64_t that_fit = 1 + step_bytes / (1 + usage.bytes / (1 + usage.items));
  return std::min(run.rows_to_keep_up(), static_cast<std::size_t>(that_fit));
}

// Entries are read under the lock, and change in the same commit as their items. So an item that
// was renewed or deleted since the table fell due has no entry here, and is spared.
bool expire_step(Run& run, const TableId& id, Instant found_at) {
  Transaction txn(run.context, {id.text()});
  LockedTable* locked = txn.live_table(id);
  const Instant by = std::min(found_at, txn.now());
  if (locked == nullptr || !is_due(locked->head, Deadline::Expiry, by)) return false;

  const DueItems due = due_items(txn, *locked, by, rows_to_expire(run, locked->head.usage));
  txn.prefetch(due.rows);
  for (const storage::RowKey& row : due.rows) {
    ItemChange change{.row = row, .before = Image(txn.get(row)), .cause = Cause::Expiry};
    if (expiry_of(locked->table(), change.before.item()).value_or(Instant::max()) > txn.now()) {
      throw storage::Error("an expiry entry does not match its item");
    }
    copy_key(locked->table().spec.key, change.before.item(), change.key);
    stage_change(txn, *locked, change);
  }
  locked->head.deadline(Deadline::Expiry) = due.next_due;
  txn.commit();
  run.tally.items_expired += due.rows.size();
  return is_due(locked->head, Deadline::Expiry, by);
}

}  // namespace

void expire_items(Run& run) {
  run.for_each_due(Deadline::Expiry, std::bind_front(expire_step, std::ref(run)));
}

}  // namespace freshet::engine
