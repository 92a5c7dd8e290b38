#pragma once

#include "engine/jobs/run.hpp"

// Each runs until it has caught up, or its run is stopped.
namespace freshet::engine {

// Builds added indexes, and erases dropped ones.
void backfill(Run&);
// Deletes the items whose time has come.
void expire_items(Run&);
// Replaces the shards that have lived out their lifetime.
void roll_over_shards(Run&);
// Trims old records, and removes the shards, streams and tombstones that are then spent.
void enforce_retention(Run&);
// Frees the hot tiers of tables that another server has changed or deleted.
void release_hot_tiers(Run&);
// Erases lapsed idempotency tokens.
void forget_tokens(Run&);
// Deletes the tables that asked to go once they had stood empty.
void delete_empty_tables(Run&);
// Erases the rows of the deleted tables that this incarnation owns.
void purge(Run&);
// Makes this incarnation the owner of every unfinished purge.
void take_over_purges(Run&);
// Does all the work that has no deadline to be found by, and so must look at every table.
void sweep(Run&);

}  // namespace freshet::engine
