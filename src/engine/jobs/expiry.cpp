#include <fmt/format.h>

#include "base/log.hpp"
#include "engine/format/item_keys.hpp"
#include "engine/format/layout.hpp"
#include "engine/jobs/jobs.hpp"
#include "engine/write/expiry_index.hpp"
#include "engine/write/item_change.hpp"
#include "engine/write/replication.hpp"

namespace freshet::engine {
namespace {

struct DueEntry {
  storage::RowKey row;
  Instant due;
  storage::RowKey item;
};

struct DueEntries {
  std::vector<DueEntry> entries;
  std::optional<Instant> next_due;
};

DueEntries due_entries(Transaction& txn, LockedTable& locked, Instant by, std::size_t most) {
  // No entry is earlier than the deadline. Starting there skips the dead rows that earlier steps
  // left.
  const Instant earliest = *locked.head.deadline(Deadline::Expiry);
  const storage::Scan scan =
      layout::expiries_from(locked.id(), locked.table().expiry_index.value(), earliest, most + 1);

  DueEntries due;
  // Each entry is compared with its item before anything is deleted, so it needs no other check.
  for (storage::Row& row : txn.raw().read({.scan = scan}).rows) {
    layout::ExpiryEntry entry = layout::expiry_in(row.key).value_or(layout::ExpiryEntry{earliest});
    if (entry.due > by || due.entries.size() == most) {
      due.next_due = entry.due;
      break;
    }
    due.entries.push_back({.row = {scan.space, scan.scope, std::move(row.key)},
                           .due = entry.due,
                           .item = {storage::Space::Items, scan.scope, std::move(entry.item_key)}});
  }
  return due;
}

// Returns whether it deleted the entry's item. If either is damaged, it logs that and drops the
// entry, which would otherwise hold up every item behind it.
bool expire(Transaction& txn, LockedTable& locked, const DueEntry& entry) {
  ItemChange change{.row = entry.item, .cause = Cause::Expiry};
  try {
    change.before = Image(txn.get(entry.item));
    if (expiry_of(locked.table(), change.before.item()) != entry.due) {
      throw damage_at(txn.raw(), entry.row, "does not match its item");
    }
  } catch (const storage::Damage& damage) {
    log::error(fmt::format("An item cannot expire: {}", damage.what()));
    txn.erase(entry.row);
    return false;
  }
  copy_key(locked.table().spec.key, change.before.item(), change.key);
  stage_change(txn, locked, change);
  return true;
}

// Entries are read under the lock, and change in the same commit as their items. So an item that
// was renewed or deleted since the table fell due has no entry here, and is spared.
bool expire_step(Run& run, Transaction& txn, LockedTable& locked, Instant found_at) {
  const Instant by = std::min(found_at, txn.now());
  if (!is_due(locked.head, Deadline::Expiry, by) || locked.table().unfilled) return false;

  DueEntries due = due_entries(txn, locked, by, run.rows_to_keep_up());
  std::vector<storage::RowKey> items;
  std::ranges::transform(due.entries, std::back_inserter(items), &DueEntry::item);
  txn.prefetch(std::move(items));

  std::size_t expired = 0;
  std::optional<Instant> first_put_off;
  for (auto entry = due.entries.begin(); entry != due.entries.end(); ++entry) {
    if (entry != due.entries.begin() && txn.is_full(removed_bytes_per_step)) {
      due.next_due = entry->due;
      break;
    }
    if (awaits_delivery(txn, locked.table(), entry->item.key)) {
      // Another replica has renewed the item, or has expired it already.
      first_put_off = first_put_off.value_or(entry->due);
    } else if (expire(txn, locked, *entry)) {
      ++expired;
    }
  }
  locked.head.deadline(Deadline::Expiry) = first_put_off ? first_put_off : due.next_due;
  txn.commit();
  run.tally.items_expired += expired;
  return !first_put_off && is_due(locked.head, Deadline::Expiry, by);
}

}  // namespace

void expire_items(Run& run) {
  run.for_each_due(Deadline::Expiry, [&](const TableId& id, Instant found_at) {
    return with_companions_locked(run.context, id, [&](Transaction& txn, LockedTable& locked) {
      return expire_step(run, txn, locked, found_at);
    });
  });
}

}  // namespace freshet::engine
