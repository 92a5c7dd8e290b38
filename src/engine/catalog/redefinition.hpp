#pragma once

#include "engine/txn/transaction.hpp"

namespace freshet::engine {

// Gives a table a new spec, and starts the work that the differences need, such as opening a stream
// or building an index. The caller must also hold the catalog's lock.
void respecify(Transaction& txn, LockedTable& locked, TableSpec spec);

}  // namespace freshet::engine
