#pragma once

#include "engine/txn/transaction.hpp"

namespace freshet::engine {

// The one way that a table is deleted: it becomes a tombstone, its stream ends, and its rows are
// left to the purge. Needs the catalog's lock too. The name is free at `free_at`, or else at once.
void delete_table(Transaction&, LockedTable&, std::optional<Instant> free_at);

// Call once the tasks are done, with the catalog's lock too. The table's name and definition go
// last, so that a crash never strands its rows.
void finish_purge(Transaction&, LockedTable&);

// Erases a deleted table's definition and head, if its purge is over and it has no shard left.
void forget_if_spent(LockedTable&, bool has_shards);

}  // namespace freshet::engine
