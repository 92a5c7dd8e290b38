#include "engine/snapshots/snapshots.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "engine/catalog/account_tables.hpp"
#include "engine/catalog/deletion.hpp"
#include "engine/catalog/redefinition.hpp"
#include "engine/format/layout.hpp"
#include "engine/snapshots/copier.hpp"
#include "engine/snapshots/feeds.hpp"
#include "engine/streams/shards.hpp"
#include "engine/txn/lookup.hpp"

namespace freshet::engine {
namespace {

using storage::RowKey;

std::optional<SavedAccount> find_snapshot(const RawReader& source, const RowKey& row) {
  const storage::Read read{.keys = {row}};
  return decode_if_present<SavedAccount>(read_checked(source, read).values[0]);
}

SavedAccount require_snapshot(Transaction& txn, const RowKey& row) {
  if (const std::optional<Bytes>& value = txn.get(row)) return decode<SavedAccount>(*value);
  throw ApiError(ErrorCode::ResourceNotFound,
                 fmt::format("This account has no snapshot named '{}'", row.key));
}

SnapshotSummary summary_of(std::string name, const SavedAccount& saved) {
  return {std::move(name), saved.taken_at, saved.tables.size(), saved.items};
}

std::vector<TableId> copies_in(const RawReader& source, const RowKey& row) {
  std::vector<TableId> ids;
  if (const std::optional<SavedAccount> saved = find_snapshot(source, row)) {
    for (const SavedTable& table : saved->tables) ids.push_back(table.copy);
  }
  return ids;
}

LockedTable& existing_table(Transaction& txn, const TableId& id) {
  LockedTable* locked = txn.table(id);
  if (locked == nullptr) throw damage_at(txn.raw(), layout::head(id), is_missing);
  return *locked;
}

void delete_copies(Transaction& txn, const RowKey& row) {
  for (const TableId& id : copies_in(txn.raw(), row)) {
    LockedTable* copy = txn.table(id);
    if (copy != nullptr && !copy->table().deleted) delete_table(txn, *copy, std::nullopt);
  }
}

void check_room_for(Transaction& txn, const RowKey& row) {
  storage::Scan all = layout::whole(row.space, row.scope, Snapshots::max_per_account);
  all.keys_only = true;
  std::size_t others = 0;
  storage::scan_all(txn, all,
                    [&](const storage::Row& other) { others += other.key != row.key ? 1 : 0; });
  if (others < Snapshots::max_per_account) return;
  throw ApiError(ErrorCode::LimitExceeded,
                 fmt::format("An account can have at most {} snapshots; drop one first",
                             Snapshots::max_per_account));
}

// Copies tables between the account and the snapshot at `row`, with all of both locked in each
// step. `begin` adds the copies in the first step, and `finish` makes them visible in the last. So
// a small account takes one commit. `begin` returns whether it has left the sources unchanged.
void copy_in_steps(Context& context, const RowKey& row,
                   const std::function<bool(Transaction&, Copier&)>& begin,
                   const std::function<void(Transaction&)>& finish) {
  std::optional<Copier> copier;
  const auto find_tables = [&](const RawReader& source) {
    std::vector<TableId> ids = tables_named_by(source, row.scope);
    std::ranges::copy(copies_in(source, row), std::back_inserter(ids));
    if (copier) std::ranges::copy(copier->tables(), std::back_inserter(ids));
    return ids;
  };
  bool is_done = false;
  const auto take_step = [&](Transaction& txn) {
    if (copier || begin(txn, copier.emplace())) {
      is_done = copier->step(txn);
    } else {
      copier->pause(txn);
    }
    if (is_done) finish(txn);
    txn.commit();
  };
  int interruptions = 0;
  do {
    try {
      with_tables_locked(context, find_tables, take_step);
    } catch (const CopyInterrupted&) {
      if (++interruptions == max_stale_attempts) throw too_many_changes();
      copier.reset();
    }
  } while (!is_done);
  if (context.on_purge_due) context.on_purge_due();
}

// The copy that a replica of this table has been given already, if any.
std::optional<TableId> shared_copy(Transaction& txn, const Table& table,
                                   const SavedAccount& saved) {
  if (!table.replication) return std::nullopt;
  for (const Peer& peer : table.replication->peers) {
    const LockedTable* other = txn.has_locked({&peer.id, 1}) ? txn.live_table(peer.id) : nullptr;
    if (other == nullptr) continue;
    const auto found = std::ranges::find(saved.tables, other->table().arn, &SavedTable::arn);
    if (found != saved.tables.end()) return found->copy;
  }
  return std::nullopt;
}

void save_table(Transaction& txn, Copier& copier, const LockedTable& source, SavedAccount& saved) {
  const Table& table = source.table();
  if (table.deleted || table.is_filling) return;
  if (table.kinesis) {
    saved.kinesis_streams.push_back({table.id, table.arn, *table.kinesis});
    return;
  }
  std::optional<TableId> copy = shared_copy(txn, table, saved);
  if (!copy) copy = copier.add(txn, source, table.arn, {.key = table.spec.key}).id();
  saved.tables.push_back({table.arn, table.spec, *copy, table.replication, table.destinations});
  saved.items += source.head.usage.items;
}

// `floor` is above every position of the tables that were replaced, so that no sequence number can
// repeat even if the clock stands still.
void give_name(Transaction& txn, LockedTable& restored, const TableSpec& spec, Position floor) {
  restored.head.last_position = std::max(restored.head.last_position, floor);
  restored.head.last_write = txn.now();
  respecify(txn, restored, spec);
  Table& table = restored.redefine();
  table.unnamed = false;
  table.restored_at = txn.now();
  txn.put(layout::name(table.arn), encode(Name{table.id}));
  // No control-plane delay applies.
  if (std::exchange(table.updating_until, std::nullopt)) {
    change_streams(txn, table, [](Stream& stream) { stream.changing_until.reset(); });
  }
}

}  // namespace

SnapshotSummary Snapshots::take(const std::string& name) {
  const RowKey row = layout::snapshot(account_, name);
  settle_replicas(context_, account_);
  SavedAccount saved;
  const auto begin = [&](Transaction& txn, Copier& copier) {
    check_room_for(txn, row);
    const bool has_delivered = stage_last_deliveries(txn, account_);
    saved = {.taken_at = txn.now()};
    for (const TableId& id : tables_named_by(txn.raw(), account_)) {
      save_table(txn, copier, existing_table(txn, id), saved);
    }
    return !has_delivered;
  };
  copy_in_steps(context_, row, begin, [&](Transaction& txn) {
    delete_copies(txn, row);
    txn.put(row, encode(saved));
  });
  return summary_of(name, saved);
}

SnapshotSummary Snapshots::restore(const std::string& name) {
  const RowKey row = layout::snapshot(account_, name);
  SavedAccount saved;
  std::vector<TableId> restored;
  const auto begin = [&](Transaction& txn, Copier& copier) {
    saved = require_snapshot(txn, row);
    restored.clear();
    for (const SavedTable& table : saved.tables) {
      // The stream and the window of recovery open once the table is full, and so start empty.
      TableSpec spec = table.spec;
      spec.stream.reset();
      spec.recovery_days.reset();
      const LockedTable& source = existing_table(txn, table.copy);
      restored.push_back(copier.add(txn, source, table.arn, std::move(spec)).id());
    }
    return true;
  };
  copy_in_steps(context_, row, begin, [&](Transaction& txn) {
    Position floor;
    for (const TableId& id : tables_named_by(txn.raw(), account_)) {
      floor = std::max(floor, existing_table(txn, id).head.last_position);
    }
    delete_tables_of(txn, account_);
    std::vector<LockedTable*> tables;
    for (std::size_t i = 0; i < restored.size(); ++i) {
      give_name(txn, *tables.emplace_back(&existing_table(txn, restored[i])), saved.tables[i].spec,
                floor);
    }
    restore_feeds(txn, saved, tables);
  });
  context_.mishaps.restart(account_);
  return summary_of(name, saved);
}

SnapshotSummary Snapshots::drop(const std::string& name) {
  const RowKey row = layout::snapshot(account_, name);
  SavedAccount saved;
  const auto find_copies = [&](const RawReader& source) { return copies_in(source, row); };
  with_tables_locked(context_, find_copies, [&](Transaction& txn) {
    saved = require_snapshot(txn, row);
    delete_copies(txn, row);
    txn.erase(row);
    txn.commit();
  });
  if (context_.on_purge_due) context_.on_purge_due();
  return summary_of(name, saved);
}

std::vector<SnapshotSummary> Snapshots::list() {
  std::vector<SnapshotSummary> summaries;
  storage::scan_all(context_, layout::whole(storage::Space::Snapshots, account_, max_per_account),
                    [&](const storage::Row& row) {
                      summaries.push_back(summary_of(row.key, decode<SavedAccount>(row.value)));
                    });
  return summaries;
}

}  // namespace freshet::engine
