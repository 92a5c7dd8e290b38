#pragma once

#include "engine/txn/transaction.hpp"

namespace freshet::engine {

// Throws AWS's error if the table is protected against deletion.
void check_unprotected(const Table& table);

// Every deletion goes through here. The table becomes a tombstone, its stream ends, and its rows
// are left for the purge job, which waits for any transfer that reads them. Unless the table is
// unnamed, the caller must also hold the catalog's lock. The name becomes free at `free_at`, or at
// once if that is absent.
void delete_table(Transaction& txn, LockedTable& locked, std::optional<Instant> free_at);

// Erases the rows of these streams, so that no lookup finds them, and queues their tables for
// purge_streams(). With `only`, it spares the sound streams of other tables. The tables must have
// been deleted, and the caller must hold the catalog's lock, but need not hold theirs.
void unlist_streams(Transaction& txn, const storage::Scan& streams,
                    const std::optional<TableId>& only = std::nullopt);

// Adds a deleted table's records and shards to its purge, once no stream leads to them.
void purge_streams(Transaction& txn, LockedTable& locked);

// Ends the purge of a table whose rows have all been erased. The caller must also hold the
// catalog's lock. The name and the definition go last, so that no crash leaves rows that nothing
// points to. `erased_shards` says that this transaction has erased the last of the table's shards.
void finish_purge(Transaction& txn, LockedTable& locked, bool erased_shards);

// Erases a deleted table's definition and head, if its purge is over and it has no shard left.
void forget_if_spent(LockedTable& locked, bool has_shards);

}  // namespace freshet::engine
