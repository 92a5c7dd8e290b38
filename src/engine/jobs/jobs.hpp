#pragma once

#include "engine/jobs/run.hpp"

// The background jobs. Each returns once it has no more work, or its run is stopped.
namespace freshet::engine {

// Builds added indexes, and erases dropped ones.
void backfill(Run& run);
// Copies items into new replicas.
void fill_replicas(Run& run);

// Takes the changes of global tables to their other replicas, and late Kinesis records to their
// shards.
void deliver(Run& run);

// Deletes the items whose time has come.
void expire_items(Run& run);
// Replaces the shards that have lived out their lifetime.
void roll_over_shards(Run& run);
// Trims old records, then removes the closed shards, streams and deleted tables that have none
// left.
void enforce_retention(Run& run);
// Takes backups, restores, exports, imports and bulk puts to their ends, and erases expired ones.
void run_transfers(Run& run);
// Erases the past that no lag, pin or recovery needs any more.
void trim_histories(Run& run);
// Deletes the unnamed tables of a snapshot or a restore that was cut off.
void delete_abandoned_copies(Run& run);
// Frees the hot tiers of tables that another server has changed or deleted.
void release_hot_tiers(Run& run);
// Does the same for their cached vectors.
void release_vectors(Run& run);
// Erases lapsed idempotency tokens.
void forget_tokens(Run& run);
// Deletes the tables that asked to go once they had stood empty.
void delete_empty_tables(Run& run);
// Erases the rows of the deleted tables that this incarnation owns, and the streams that nobody can
// read any more.
void purge(Run& run);
// Makes this incarnation the owner of every unfinished purge.
void take_over_purges(Run& run);
// Does the work that no deadline announces, and which therefore needs a look at every table.
void sweep(Run& run);

}  // namespace freshet::engine
