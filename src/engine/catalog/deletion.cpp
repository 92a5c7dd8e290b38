#include "engine/catalog/deletion.hpp"

#include "engine/format/layout.hpp"
#include "engine/streams/shards.hpp"

namespace freshet::engine {

void delete_table(Transaction& txn, LockedTable& locked, std::optional<Instant> free_at) {
  Table& table = locked.redefine();
  table.deleted = true;
  if (table.spec.stream) close_stream(txn, locked);

  if (free_at) {
    txn.put(layout::name(table.arn), encode(Name{table.id, free_at}));
  } else {
    txn.erase(layout::name(table.arn));
  }

  Head& head = locked.head;
  head.tasks.clear();
  using enum storage::Space;
  head.tasks.push_back({Items, storage::KeyRange::all()});
  if (table.last_index != 0) {
    head.tasks.push_back({IndexEntries, storage::KeyRange::all()});
    head.tasks.push_back({Expiries, storage::KeyRange::all()});
  }
  head.deadlines = {};
  head.deadline(Deadline::Purge) = free_at.value_or(txn.now());
  head.purge_owner = txn.context().incarnation;
}

void finish_purge(Transaction& txn, LockedTable& locked) {
  const storage::RowKey name_row = layout::name(locked.table().arn);
  const auto name = decode_if_present<Name>(txn.get(name_row));
  if (name && name->table == locked.id()) txn.erase(name_row);

  locked.head.purge_owner.reset();
  locked.head.deadline(Deadline::Purge).reset();
  forget_if_spent(locked,
                  !txn.read({.scan = layout::whole(storage::Space::Shards, locked.id().text(), 1)})
                       .rows.empty());
}

void forget_if_spent(LockedTable& locked, bool has_shards) {
  if (locked.table().deleted && !locked.head.purge_owner && !has_shards) locked.forget();
}

}  // namespace freshet::engine
