#include "engine/catalog/deletion.hpp"

#include <algorithm>
#include <functional>

#include "engine/catalog/lag.hpp"
#include "engine/format/layout.hpp"
#include "engine/streams/shards.hpp"
#include "model/error.hpp"
#include "model/wording/tables.hpp"

namespace freshet::engine {

void check_unprotected(const Table& table) {
  if (!table.spec.deletion_protection) return;
  throw wording::table_is_protected();
}

void delete_table(Transaction& txn, LockedTable& locked, std::optional<Instant> free_at) {
  Table& table = locked.redefine();
  table.deleted = true;
  table.replication.reset();
  table.destinations.clear();
  if (table.spec.stream) close_stream(txn, locked);
  // With the name gone, nobody could release the stream's last records.
  if (table.stream_lag) change_lag(txn, locked, {LagRequest::Of::Stream, Duration(0)});

  if (free_at) {
    txn.put(layout::name(table.arn), encode(Name{table.id, free_at}));
  } else if (!table.unnamed) {
    txn.erase(layout::name(table.arn));
  }

  Head& head = locked.head;
  const Instant purge_at = free_at.value_or(txn.now());
  head.tasks = {{purge_at, EraseRows{storage::Space::Items}}};
  if (table.last_index != 0) {
    head.tasks.push_back({purge_at, EraseRows{storage::Space::IndexEntries}});
    head.tasks.push_back({purge_at, EraseRows{storage::Space::Expiries}});
  }
  if (head.history) head.tasks.push_back({purge_at, EraseRows{storage::Space::History}});
  if (table.was_replicated) head.tasks.push_back({purge_at, EraseRows{storage::Space::Outbox}});
  if (table.kinesis) head.tasks.push_back({purge_at, EraseRows{storage::Space::Records}});
  std::erase_if(head.pins, std::not_fn(&Pin::is_lasting));
  if (head.pins.empty()) head.history.reset();
  head.deadlines = {};
  head.deadline(Deadline::Purge) = purge_at;
  head.purge_owner = txn.context().incarnation;
}

void unlist_streams(Transaction& txn, const storage::Scan& streams,
                    const std::optional<TableId>& only) {
  const auto unlist = [&](const storage::Row& row) {
    const TableId table = decode<Stream>(row.value).table;
    if (!only || only == table) {
      txn.erase({streams.space, streams.scope, row.key});
      txn.put(layout::unlisted(table), "");
    }
    return true;
  };
  scan_past_damage(txn.raw(), streams, unlist,
                   [&](storage::RowKey row) { txn.erase(std::move(row)); });
}

void purge_streams(Transaction& txn, LockedTable& locked) {
  Head& head = locked.head;
  if (!locked.table().deleted || head.erasure_of(storage::Space::Shards) != nullptr) return;

  head.bring_forward(Deadline::Purge, txn.now());
  head.tasks.push_back({.work = EraseRows{storage::Space::Records}});
  head.tasks.push_back({.work = EraseRows{storage::Space::Shards}});
  for (Task& task : head.tasks) task.start = *head.deadline(Deadline::Purge);
  head.records = 0;
  head.purge_owner = txn.context().incarnation;
}

void finish_purge(Transaction& txn, LockedTable& locked, bool erased_shards) {
  const storage::RowKey name_row = layout::name(locked.table().arn);
  const auto name = decode_if_present<Name>(read_if_sound(txn.raw(), name_row));
  if (name && name->table == locked.id()) txn.erase(name_row);

  locked.head.purge_owner.reset();
  locked.head.deadline(Deadline::Purge).reset();
  const storage::Read shards{.scan = layout::whole(storage::Space::Shards, locked.id().text(), 1)};
  forget_if_spent(locked, !erased_shards && !txn.raw().read(shards).rows.empty());
}

void forget_if_spent(LockedTable& locked, bool has_shards) {
  if (locked.table().deleted && !locked.head.purge_owner && !has_shards) locked.forget();
}

}  // namespace freshet::engine
