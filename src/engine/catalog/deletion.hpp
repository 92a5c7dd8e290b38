#pragma once

#include "engine/txn/transaction.hpp"

namespace freshet::engine {

// Every deletion goes through here. The table becomes a tombstone, its stream ends, and its rows
// are left for the purge job. The caller must also hold the catalog's lock. The name becomes free
// at `free_at`, or at once if that is absent.
void delete_table(Transaction& txn, LockedTable& locked, std::optional<Instant> free_at);

// Ends the purge of a table whose rows have all been erased. The caller must also hold the
// catalog's lock. The name and the definition go last, so that no crash leaves rows that nothing
// points to.
void finish_purge(Transaction& txn, LockedTable& locked);

// Erases a deleted table's definition and head, if its purge is over and it has no shard left.
void forget_if_spent(LockedTable& locked, bool has_shards);

}  // namespace freshet::engine
