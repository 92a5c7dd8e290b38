#include "engine/jobs/tasks.hpp"

#include "engine/jobs/jobs.hpp"
#include "engine/write/expiry_index.hpp"
#include "engine/write/indexes.hpp"
#include "storage/paging.hpp"

namespace freshet::engine {
namespace {

void enter_item(Transaction& txn, LockedTable& locked, IndexId id, const storage::Row& item) {
  const Table& table = locked.table();
  const Image image(item.value);
  if (id == table.expiry_index) stage_expiry_entry(txn, locked, item.key, Image(), image);
  for (const IndexSpec& index : table.spec.indexes) {
    if (id == table.index_ids.at(index.name))
      stage_index_entry(txn, locked, index, item.key, Image(), image);
  }
}

}  // namespace

void advance_tasks(Transaction& txn, LockedTable& locked, std::size_t max_rows) {
  std::vector<Task>& tasks = locked.head.tasks;
  for (std::size_t allowance = max_rows; !tasks.empty(); tasks.erase(tasks.begin())) {
    Task& task = tasks.front();
    storage::Scan scan{task.space, locked.id().text(), task.remaining, allowance};
    const storage::Snapshot page = txn.read({.scan = scan});
    for (const storage::Row& row : page.rows) {
      if (task.builds) {
        enter_item(txn, locked, *task.builds, row);
      } else {
        txn.erase({scan.space, scan.scope, row.key});
      }
    }
    if (storage::advance(scan, page)) {
      task.remaining = scan.range;
      return;
    }
    allowance -= page.rows.size();
  }
}

// The backfill takes the table's lock as writers do, and the head says how far it has come. So each
// item is indexed exactly once: by its writer if the backfill has passed it, and otherwise here.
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
