#include "engine/snapshots/feeds.hpp"

#include <set>

#include <fmt/format.h>

#include "engine/catalog/account_tables.hpp"
#include "engine/catalog/named_table.hpp"
#include "engine/format/layout.hpp"
#include "engine/snapshots/copier.hpp"
#include "engine/write/replication.hpp"

namespace freshet::engine {

namespace {

Position last_to_settle(Transaction& txn, const Members& members) {
  const Table& table = members.front()->table();
  const Position last = last_undelivered(txn, members);
  if (last <= last_deliverable(table, txn.now())) return last;
  throw validation_error(fmt::format(
      "The replicas of {} differ, because they lag. Release the lag before taking a snapshot",
      table.arn.table.text()));
}

bool settle_step(Transaction& txn, LockedTable& locked) {
  const Members members = members_of(txn, locked);
  const bool more = deliver_changes(txn, members, last_to_settle(txn, members));
  txn.commit();
  return more;
}

}  // namespace

void settle_replicas(Context& context, const std::string& account) {
  for (const TableId& id : tables_named_by(context.raw, account)) {
    const auto table = decode_if_present<Table>(read_if_sound(context.raw, layout::table(id)));
    while (table && table->replication && with_companions_locked(context, id, settle_step))
      continue;
  }
}

bool stage_last_deliveries(Transaction& txn, const std::string& account) {
  bool has_delivered = false;
  std::set<const LockedTable*> seen;
  for (const TableId& id : tables_named_by(txn.raw(), account)) {
    LockedTable* locked = txn.live_table(id);
    if (locked == nullptr || !locked->table().replication || seen.contains(locked)) continue;
    const Members members = members_of(txn, *locked);
    seen.insert(members.begin(), members.end());
    const Position last = last_to_settle(txn, members);
    if (last == Position()) continue;
    if (deliver_changes(txn, members, last)) throw CopyInterrupted();
    has_delivered = true;
  }
  return has_delivered;
}

void restore_feeds(Transaction& txn, const SavedAccount& saved,
                   const std::vector<LockedTable*>& restored) {
  std::map<TableId, TableId> successors;
  for (const SavedKinesisStream& stream : saved.kinesis_streams) {
    successors[stream.id] = add_kinesis_stream(txn, stream.holder, stream.settings).id();
  }

  std::map<TableId, Members> by_copy;
  for (std::size_t i = 0; i < restored.size(); ++i) {
    Table& table = restored[i]->redefine();
    table.destinations = saved.tables[i].destinations;
    for (Destination& destination : table.destinations) {
      destination.changing_until.reset();
      if (destination.stream && successors.contains(*destination.stream)) {
        destination.stream = successors[*destination.stream];
      }
    }
    table.replication = saved.tables[i].replication;
    if (!table.replication) continue;
    table.replication->lag.reset();
    table.replication->source.reset();
    by_copy[saved.tables[i].copy].push_back(restored[i]);
  }
  for (const auto& [copy, members] : by_copy) link_members(members);
}

}  // namespace freshet::engine
