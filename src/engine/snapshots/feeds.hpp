// What a snapshot does with replicas and Kinesis streams.
#pragma once

#include "engine/txn/transaction.hpp"

namespace freshet::engine {

// Delivers the changes that the account's global tables are waiting for. Throws if a lag holds one
// back, since a snapshot keeps one copy for all replicas, and that change would be lost.
void settle_replicas(Context& context, const std::string& account);

// Stages the delivery of what has been written since, with all of the account's tables locked.
// Returns whether there was any. Throws CopyInterrupted if it is too much for one step.
bool stage_last_deliveries(Transaction& txn, const std::string& account);

// Makes new, empty Kinesis streams, joins the restored tables to them, and makes those that were
// replicas into global tables again. `restored` has one element for each saved table.
void restore_feeds(Transaction& txn, const SavedAccount& saved,
                   const std::vector<LockedTable*>& restored);

}  // namespace freshet::engine
