#include "engine/jobs/tasks.hpp"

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

}  // namespace freshet::engine
