#include "engine/catalog/membership.hpp"
#include "engine/format/layout.hpp"
#include "engine/jobs/jobs.hpp"
#include "engine/write/kinesis_feed.hpp"
#include "engine/write/replication.hpp"

namespace freshet::engine {

namespace {

bool deliver_step(Transaction& txn, LockedTable& locked) {
  if (!locked.head.deadline(Deadline::Delivery)) return false;
  bool more = false;
  if (locked.table().kinesis) {
    more = release_late_records(txn, locked);
  } else {
    const Members members = members_of(txn, locked);
    more = deliver_changes(txn, members, last_deliverable(locked.table(), txn.now()));
  }
  txn.commit();
  return more;
}

bool fill_step(Transaction& txn, LockedTable& replica) {
  if (!is_due(replica.head, Deadline::Fill, txn.now())) return false;
  const bool more = fill_replica(txn, members_of(txn, replica), replica);
  txn.commit();
  return more;
}

// A lag's delay may be far shorter than the job's interval.
std::optional<Duration> time_to_next_delivery(Context& context) {
  const TimedSnapshot first = timed(context.raw.read(
      with_clock({.scan = layout::deadlines_due(Deadline::Delivery, Instant::max(), 1)})));
  if (first.rows.empty()) return std::nullopt;
  return layout::time_in(first.rows[0].key) - first.now;
}

}  // namespace

void fill_replicas(Run& run) {
  run.for_each_due(Deadline::Fill, [&](const TableId& id, Instant) {
    return with_companions_locked(run.context, id, fill_step, {layout::catalog_lock});
  });
}

void deliver(Run& run) {
  const auto step = [&](const TableId& id, Instant) {
    return with_companions_locked(run.context, id, deliver_step);
  };
  // A caller who waits for all work to be done gets the late records too.
  run.for_each_due(Deadline::Delivery, step,
                   run.is_in_background() ? Duration(0) : -longest_lateness);
  run.next_work_in = time_to_next_delivery(run.context);
}

}  // namespace freshet::engine
