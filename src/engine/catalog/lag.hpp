#pragma once

#include "engine/catalog/catalog.hpp"
#include "engine/txn/companions.hpp"
#include "engine/txn/transaction.hpp"

namespace freshet::engine {

// The caller must also hold the catalog's lock.
void change_lag(Transaction& txn, LockedTable& locked, const LagRequest& request);

// Holds, delays or releases replication among the members, in every direction.
void change_replica_lag(Transaction& txn, const Members& members, const LagRequest& request);

}  // namespace freshet::engine
