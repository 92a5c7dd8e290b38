// Changes that concern every replica of a global table. The catalog must be locked too.
#pragma once

#include "engine/txn/companions.hpp"

namespace freshet::engine {

// Gives the first member a new spec, and the others those of its settings that are synced.
void respecify_members(Transaction& txn, const Members& members, TableSpec spec);

// Deletes the tables in `leaving`, and takes them out of `members`. Their changes are delivered
// first, even under a lag. If that takes more than one step, this commits the step and returns
// false.
bool delete_members(Transaction& txn, Members& members, const Members& leaving);

// Copies the next items into a new replica, and returns whether there are more. After the last, the
// replica is ACTIVE.
bool fill_replica(Transaction& txn, const Members& members, LockedTable& replica);

}  // namespace freshet::engine
