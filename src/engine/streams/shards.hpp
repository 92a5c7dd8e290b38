#pragma once

#include <span>

#include "engine/streams/lineage.hpp"
#include "engine/txn/transaction.hpp"

// Opening and closing streams and their shards, under the table's lock.
namespace freshet::engine {

// These two also need the catalog's lock.
void open_stream(Transaction&, LockedTable&);
void close_stream(Transaction&, LockedTable&);

// The rows of the table's open shards, in order of id.
std::vector<Shard> open_shards_of(Transaction&, const LockedTable&);

// Closes the parents and opens their children. Throws if that would pass a limit.
ShardChanges replace_shards(Transaction&, LockedTable&, std::span<const Shard> parents, Resharding);

bool has_had_records(const Head&, const Shard& open);

}  // namespace freshet::engine
