// How a change reaches the other replicas. It waits in its table's outbox, and a delivery takes it
// to all of them in one commit. Deliveries go in order of stamp, across every replica's outbox, and
// raise each replica's last position, so no change is ever delivered after a later one. A delivered
// change can therefore lose only to one that is still waiting, and that has a claim on its item.
#pragma once

#include "engine/txn/companions.hpp"
#include "engine/write/item_change.hpp"

namespace freshet::engine {

// Puts the change in the outbox. Under strong consistency it is applied everywhere at once instead.
void stage_replication(Transaction& txn, LockedTable& locked, const ItemChange& change,
                       Position position);

// Delivers a bounded number of the changes up to `through`, and returns whether there are more.
// These functions read the outboxes as they are stored, so the transaction must not have changed
// them.
bool deliver_changes(Transaction& txn, const Members& members, Position through);

// The position of the last change in any of their outboxes, or zero.
Position last_undelivered(Transaction& txn, const Members& members);

// The last change that the replicas' lag lets through.
Position last_deliverable(const Table& table, Instant now);

// Whether a change to this item is about to arrive from another replica.
bool awaits_delivery(Transaction& txn, const Table& table, std::string_view item_key);

}  // namespace freshet::engine
