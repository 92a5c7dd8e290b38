#include "engine/txn/companions.hpp"

#include "engine/format/layout.hpp"
#include "engine/txn/lookup.hpp"

namespace freshet::engine {

namespace {

std::optional<TableId> stream_fed_by(const Table& table) {
  const Destination* destination = table.live_destination();
  return destination == nullptr ? std::nullopt : destination->stream;
}

}  // namespace

std::vector<TableId> companions_of(const Table& table) {
  std::vector<TableId> ids;
  if (const std::optional<TableId> stream = stream_fed_by(table)) ids.push_back(*stream);
  if (!table.replication) return ids;
  for (const Peer& peer : table.replication->peers) {
    ids.push_back(peer.id);
    if (peer.destination) ids.push_back(*peer.destination);
  }
  return ids;
}

std::vector<TableId> likely_companions_of(const RawReader& source, const TableId& id) {
  const auto table = decode_if_present<Table>(read_if_sound(source, layout::table(id)));
  return table ? companions_of(*table) : std::vector<TableId>();
}

std::vector<TableId> written_with(const Table& table) {
  if (table.is_strongly_replicated()) return companions_of(table);
  const std::optional<TableId> stream = stream_fed_by(table);
  return stream ? std::vector{*stream} : std::vector<TableId>();
}

void add_table_locks(std::span<const TableId> ids, std::vector<std::string>& locks,
                     std::vector<storage::RowKey>& wanted) {
  for (const TableId& id : ids) {
    if (std::ranges::find(locks, id.text()) != locks.end()) continue;
    locks.push_back(id.text());
    wanted.push_back(layout::table(id));
  }
}

bool with_companions_locked(Context& context, const TableId& id,
                            const std::function<bool(Transaction&, LockedTable&)>& work,
                            const std::vector<std::string>& more_locks) {
  for (int attempt = 0; attempt < max_stale_attempts; ++attempt) {
    std::vector<TableId> ids = likely_companions_of(context.raw, id);
    ids.push_back(id);
    std::vector<std::string> locks = more_locks;
    std::vector<storage::RowKey> definitions;
    add_table_locks(ids, locks, definitions);

    Transaction txn(context, std::move(locks), std::move(definitions));
    LockedTable* locked = txn.live_table(id);
    if (locked == nullptr) return false;
    if (txn.has_locked(companions_of(locked->table()))) return work(txn, *locked);
  }
  throw too_many_changes();
}

Members members_of(Transaction& txn, LockedTable& locked) {
  Members members{&locked};
  const std::optional<Replication>& replication = locked.table().replication;
  if (!replication) return members;
  for (const Peer& peer : replication->peers) {
    if (LockedTable* member = txn.live_table(peer.id)) members.push_back(member);
  }
  // A damaged replica is deleted without telling its peers.
  if (members.size() != 1 + replication->peers.size()) link_members(members);
  return members;
}

void link_members(const Members& members) {
  for (LockedTable* member : members) {
    Table& table = member->redefine();
    if (members.size() == 1) {
      // What is left in its outbox has nowhere to go, and the job erases it.
      if (table.replication) member->head.bring_forward(Deadline::Delivery, Instant());
      table.replication.reset();
      return;
    }
    table.was_replicated = true;
    table.replication->peers.clear();
    for (const LockedTable* other : members) {
      if (other == member) continue;
      table.replication->peers.push_back(
          {other->id(), other->table().is_filling, stream_fed_by(other->table())});
    }
  }
}

}  // namespace freshet::engine
