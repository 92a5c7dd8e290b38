#include <set>

#include "engine/format/layout.hpp"
#include "engine/jobs/jobs.hpp"
#include "engine/transfers/runner.hpp"
#include "engine/txn/transaction.hpp"

namespace freshet::engine {
namespace {

// Erasing a damaged transfer leaves its entry in the queue, since its time could not be read.
void drop_if_orphaned(Context& context, const storage::RowKey& entry) {
  const storage::Read read{.keys = {layout::transfer_queued_by(entry.key), entry}};
  const storage::Snapshot found = context.raw.read(read);
  if (found.values[0] || !found.values[1]) return;
  Transaction txn(context, {layout::catalog_lock});
  txn.erase(entry);
  txn.commit();
}

}  // namespace

// Each transfer that is due gets a step in turn, so that a long one holds up no other.
void run_transfers(Run& run) {
  TransferRunner runner(run.context, run.is_in_background());
  std::set<Bytes> failing;
  for (bool has_worked = true; has_worked && !run.stopping();) {
    has_worked = false;
    const storage::Scan due = layout::transfers_due(run.context.read_timed({}).now, rows_per_step);
    storage::scan_while(run.context.raw, due, [&](const storage::Row& entry) {
      if (failing.contains(entry.key)) return true;
      try {
        if (runner.step(layout::transfer_queued_by(entry.key))) {
          has_worked = true;
        } else {
          drop_if_orphaned(run.context, {due.space, due.scope, entry.key});
        }
      } catch (const std::exception&) {
        run.save_failure();
        failing.insert(entry.key);
      }
      return !run.stopping();
    });
  }
}

}  // namespace freshet::engine
