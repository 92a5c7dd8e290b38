// Adding records to a Kinesis stream, whose table must be locked.
#pragma once

#include "engine/format/kinesis_rows.hpp"
#include "engine/write/item_change.hpp"

namespace freshet::engine {

// How long an injected fault keeps a record back, if no later one overtakes it.
inline constexpr Duration longest_lateness = std::chrono::seconds(5);

Position stage_kinesis_record(Transaction& txn, LockedTable& stream, ShardNumber shard,
                              const kinesis_rows::Record& record);

// Adds the change's record to the table's live destination.
void feed_destination(Transaction& txn, const Table& table, const ItemChange& change,
                      Position position);

// Moves some of the records that were kept back into their shards. Returns whether there are more.
bool release_late_records(Transaction& txn, LockedTable& stream);

}  // namespace freshet::engine
