#include "engine/write/replication.hpp"

#include "engine/format/outbox_rows.hpp"
#include "engine/write/admission.hpp"

namespace freshet::engine {

namespace {

using outbox_rows::Stamp;

// A delivery must be able to take more than the writers can add between two of them.
constexpr std::size_t changes_per_delivery = 1024;
constexpr std::size_t outbox_bytes_per_delivery = std::size_t{16} << 20;
constexpr std::size_t staged_bytes_per_delivery = std::size_t{64} << 20;

Stamp stamp_at(const LockedTable& origin, Position position) {
  return outbox_rows::stamp_of(position, origin.table().arn.owner.region);
}

storage::RowKey item_of(const LockedTable& member, const Bytes& item_key) {
  return {storage::Space::Items, member.id().text(), item_key};
}

// A held change has no deadline. The release gives it one.
void schedule_delivery(LockedTable& origin, Position position) {
  const std::optional<Replication>& replication = origin.table().replication;
  const bool lags = replication && replication->lag;
  const Instant due = lags ? replication->lag->hides_until(position) : Instant();
  if (due != Instant::max())
    origin.head.bring_forward(Deadline::Delivery, std::max(due, Instant()));
}

// A replicated write uses capacity, but is never throttled.
void stage_arrival(Transaction& txn, LockedTable& member, const ItemChange& arrival) {
  charge_write(txn, member.table(), arrival, stage_change(txn, member, arrival));
}

struct Waiting {
  Stamp stamp;
  LockedTable* origin;
  outbox_rows::Entry entry;
};

// The oldest changes of each outbox, in order of stamp.
struct Queue {
  Queue(Transaction& txn, const Members& members) {
    for (LockedTable* member : members) {
      storage::Scan oldest = outbox_rows::entries_of(member->id(), changes_per_delivery);
      oldest.max_bytes = outbox_bytes_per_delivery;
      const storage::Snapshot page = txn.read({.scan = oldest});
      for (const storage::Row& row : page.rows) {
        auto entry = outbox_rows::Entry::decode(row);
        changes.push_back({stamp_at(*member, entry.position), member, std::move(entry)});
      }
      if (!page.cut_short) continue;
      with_unread.push_back(member);
      if (!whole_through || changes.back().stamp < whole_through)
        whole_through = changes.back().stamp;
    }
    std::ranges::sort(changes, {}, &Waiting::stamp);
  }

  std::vector<Waiting> changes;
  // Past this stamp, a change that has not been read may come first.
  std::optional<Stamp> whole_through;
  Members with_unread;
};

void deliver_to(Transaction& txn, LockedTable& member, const Waiting& change) {
  const outbox_rows::Entry& entry = change.entry;
  member.head.last_position = std::max(member.head.last_position, entry.position);
  // A new replica gets this item from its source, which has had the change by then.
  if (member.table().unfilled && member.table().unfilled->contains(entry.item_key)) return;

  const storage::RowKey claim_row = outbox_rows::claim(member.id(), entry.item_key);
  const std::optional<Stamp> claim = txn.get(claim_row);
  if (claim && claim <= change.stamp) txn.erase(claim_row);
  if (claim >= change.stamp) return;

  const storage::RowKey row = item_of(member, entry.item_key);
  const ItemChange arrival{.row = row,
                           .key = entry.key,
                           .before = Image(txn.get(row)),
                           .after = Image(entry.after),
                           .replicates = false};
  stage_arrival(txn, member, arrival);
}

void prefetch_for(Transaction& txn, const Members& members, std::span<const Waiting> changes) {
  std::vector<storage::RowKey> rows;
  for (const Waiting& change : changes) {
    for (const LockedTable* member : members) {
      rows.push_back(outbox_rows::claim(member->id(), change.entry.item_key));
      if (member != change.origin) rows.push_back(item_of(*member, change.entry.item_key));
    }
  }
  txn.prefetch(std::move(rows));
}

}  // namespace

void stage_replication(Transaction& txn, LockedTable& locked, const ItemChange& change,
                       Position position) {
  const Replication& replication = *locked.table().replication;
  if (!replication.is_strong()) {
    txn.put(outbox_rows::entry(locked.id(), position),
            outbox_rows::encode_entry(change.row.key, change.key, change.after));
    txn.put(outbox_rows::claim(locked.id(), change.row.key), stamp_at(locked, position));
    schedule_delivery(locked, position);
    return;
  }
  for (const Peer& peer : replication.peers) {
    LockedTable* member = txn.live_table(peer.id);
    if (member == nullptr) continue;
    const std::optional<storage::KeyRange>& unfilled = member->table().unfilled;
    if (unfilled && unfilled->contains(change.row.key)) continue;
    const ItemChange arrival{.row = item_of(*member, change.row.key),
                             .key = change.key,
                             .before = change.before,
                             .after = change.after,
                             .replicates = false};
    stage_arrival(txn, *member, arrival);
  }
}

bool deliver_changes(Transaction& txn, const Members& members, Position through) {
  const Queue queue(txn, members);
  const auto is_ready = [&](const Waiting& change) {
    return change.entry.position <= through &&
           (!queue.whole_through || change.stamp <= queue.whole_through);
  };
  const std::span ready(queue.changes.begin(), std::ranges::find_if_not(queue.changes, is_ready));
  prefetch_for(txn, members, ready);

  std::size_t delivered = 0;
  for (const Waiting& change : ready) {
    if (delivered != 0 && txn.is_full(staged_bytes_per_delivery)) break;
    for (LockedTable* member : members) deliver_to(txn, *member, change);
    txn.erase(outbox_rows::entry(change.origin->id(), change.entry.position));
    ++delivered;
  }
  // The jobs that erase rows size their steps by this count.
  txn.context().items_written += delivered * (members.size() - 1);

  const std::span rest = std::span(queue.changes).subspan(delivered);
  const bool emptied_a_page = delivered != 0 && ready[delivered - 1].stamp == queue.whole_through;
  for (LockedTable* member : members) member->head.deadline(Deadline::Delivery).reset();
  for (const Waiting& change : rest) schedule_delivery(*change.origin, change.entry.position);
  if (emptied_a_page) {
    for (LockedTable* member : queue.with_unread)
      member->head.deadline(Deadline::Delivery) = Instant();
  }
  return emptied_a_page || delivered < ready.size();
}

Position last_undelivered(Transaction& txn, const Members& members) {
  Position last;
  for (const LockedTable* member : members) {
    storage::Scan newest = outbox_rows::entries_of(member->id(), 1);
    newest.backward = newest.keys_only = true;
    const storage::Snapshot found = txn.read({.scan = newest});
    if (!found.rows.empty()) last = std::max(last, outbox_rows::position_in(found.rows[0].key));
  }
  return last;
}

Position last_deliverable(const Table& table, Instant now) {
  const bool lags = table.replication && table.replication->lag;
  return lags ? table.replication->lag->last_visible(now) : Position::at(Instant::max());
}

bool awaits_delivery(Transaction& txn, const Table& table, std::string_view item_key) {
  if (!table.replication) return false;
  return std::ranges::any_of(table.replication->peers, [&](const Peer& peer) {
    if (txn.live_table(peer.id) == nullptr) return false;
    const std::optional<Stamp> theirs = txn.get(outbox_rows::claim(peer.id, item_key));
    return theirs > txn.get(outbox_rows::claim(table.id, item_key)) &&
           outbox_rows::position_of(*theirs) <= last_deliverable(table, txn.now());
  });
}

}  // namespace freshet::engine
