#include "engine/jobs/jobs.hpp"
#include "engine/jobs/tasks.hpp"

namespace freshet::engine {

// The backfill and the writers share the table's lock, and the head says how far it has come. So
// each item is entered exactly once: by a writer if the backfill has passed it, and else from here.
void backfill(Run& run) {
  run.for_each_due(Deadline::Backfill, [&](const TableId& id, Instant) {
    Transaction txn(run.context, {id.text()});
    LockedTable* locked = txn.live_table(id);
    if (locked == nullptr || !is_due(locked->head, Deadline::Backfill, txn.now())) return false;

    advance_tasks(txn, *locked, rows_per_step);
    const bool more = !locked->head.tasks.empty();
    if (!more) locked->head.deadline(Deadline::Backfill).reset();
    txn.commit();
    return more;
  });
}

}  // namespace freshet::engine
