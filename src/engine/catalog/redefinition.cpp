#include "engine/catalog/redefinition.hpp"

#include <algorithm>
#include <utility>

#include "engine/format/layout.hpp"
#include "engine/streams/shards.hpp"

namespace freshet::engine {
namespace {

using storage::KeyRange;
using storage::Space;

IndexId start_index(LockedTable& locked, Instant backfill_at, bool always_backfill) {
  const IndexId id = ++locked.redefine().last_index;
  if (always_backfill || locked.head.usage.items != 0) {
    locked.head.tasks.push_back({backfill_at, BuildIndex{id}});
  }
  return id;
}

void drop_index(Head& head, Space space, IndexId id, Instant now) {
  std::erase_if(head.tasks, [&](const Task& task) {
    const auto* build = std::get_if<BuildIndex>(&task.work);
    return build != nullptr && build->index == id;
  });
  head.index_usage.erase(id);
  head.vector_states.erase(id);
  if (head.history) head.history->index_starts.erase(id);
  head.tasks.push_back({now, EraseRows{space, KeyRange::with_prefix(layout::index_prefix(id))}});
}

bool has_same_entries(const IndexSpec& a, const IndexSpec& b) {
  return a.name == b.name && a.key == b.key && a.projection == b.projection &&
         a.included == b.included && a.vector == b.vector;
}

void follow_indexes(Transaction& txn, LockedTable& locked, const TableSpec& before) {
  Table& table = locked.redefine();
  // A control-plane delay keeps an added index CREATING, even on an empty table.
  const bool is_new_table = before.key.attributes.empty();
  const std::optional<Instant> delayed =
      is_new_table ? std::nullopt : txn.context().delayed_until(txn.now());
  for (const IndexSpec& old : before.indexes) {
    const auto same = [&](const IndexSpec& index) { return has_same_entries(index, old); };
    if (std::ranges::any_of(table.spec.indexes, same)) continue;
    drop_index(locked.head, Space::IndexEntries, table.index_ids.at(old.name), txn.now());
    table.index_ids.erase(old.name);
    if (old.is_vector() && delayed) table.deleting_index = DeletingIndex{old, *delayed};
  }
  for (const IndexSpec& index : table.spec.indexes) {
    if (table.index_ids.contains(index.name)) continue;
    Instant backfill_at = delayed.value_or(txn.now());
    if (index.is_vector() && delayed) {
      // It allocates for one delay, and is said to be backfilling for another.
      table.updating_until = table.allocating_until = delayed;
      backfill_at += txn.context().control_plane_delay();
    }
    table.index_ids[index.name] = start_index(locked, backfill_at, delayed.has_value());
  }
}

void follow_expiry(Transaction& txn, LockedTable& locked, const TableSpec& before) {
  Table& table = locked.redefine();
  if (table.spec.expiry_attribute == before.expiry_attribute) return;
  if (table.expiry_index) {
    drop_index(locked.head, Space::Expiries, *table.expiry_index, txn.now());
    table.expiry_index.reset();
    locked.head.deadline(Deadline::Expiry).reset();
  }
  if (table.spec.expiry_attribute) table.expiry_index = start_index(locked, txn.now(), false);
}

void follow_stream(Transaction& txn, LockedTable& locked, const TableSpec& before) {
  Table& table = locked.redefine();
  if (table.spec.stream == before.stream) return;
  if (before.stream) close_stream(txn, locked);
  if (table.spec.stream) open_stream(txn, locked);
  table.updating_until = txn.context().delayed_until(txn.now());
}

void follow_recovery(Transaction& txn, LockedTable& locked, const TableSpec& before) {
  Table& table = locked.redefine();
  if (table.spec.recovery_days == before.recovery_days) return;
  if (!table.spec.recovery_days) {
    table.recovery_start.reset();
  } else if (!before.recovery_days) {
    table.recovery_start = {txn.now(), locked.head.last_position};
  } else {
    // A longer period cannot bring back what the shorter one has let go.
    Instant& start = table.recovery_start->time;
    start = std::max(start, txn.now() - std::chrono::days(*before.recovery_days));
  }
  if (locked.head.history) locked.head.bring_forward(Deadline::History, txn.now());
}

}  // namespace

void respecify(Transaction& txn, LockedTable& locked, TableSpec spec) {
  Table& table = locked.redefine();
  table.settings = read_tag_settings(spec.tags);
  const TableSpec before = std::exchange(table.spec, std::move(spec));
  follow_indexes(txn, locked, before);
  follow_expiry(txn, locked, before);
  follow_stream(txn, locked, before);
  follow_recovery(txn, locked, before);
}

}  // namespace freshet::engine
