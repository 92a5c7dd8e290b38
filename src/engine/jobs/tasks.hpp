#pragma once

#include "engine/txn/transaction.hpp"

namespace freshet::engine {

// Works through the next rows of the table's tasks whose time has come, and drops each task that is
// then done. Returns whether any of them has more to do.
bool advance_tasks(Transaction& txn, LockedTable& locked, std::size_t max_rows);

}  // namespace freshet::engine
