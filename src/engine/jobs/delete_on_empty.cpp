#include <span>

#include "engine/catalog/deletion.hpp"
#include "engine/format/layout.hpp"
#include "engine/jobs/jobs.hpp"

namespace freshet::engine {
namespace {

constexpr std::size_t tables_per_step = 16;

// Every commit recomputes the deadline from the table's tag, its counts and its last write. So if
// it is still due under the table's lock, the table is still empty and still idle.
void delete_those_still_due(Run& run, std::span<const Run::Due> tables) {
  std::vector<std::string> locks{layout::catalog_lock};
  for (const Run::Due& each : tables) locks.push_back(each.table.text());
  Transaction txn(run.context, std::move(locks));

  std::size_t deleted = 0;
  for (const Run::Due& each : tables) {
    LockedTable* locked = txn.live_table(each.table);
    if (locked == nullptr || !is_due(locked->head, Deadline::Emptiness, txn.now())) continue;
    delete_table(txn, *locked, run.context.delayed_until(txn.now()));
    ++deleted;
  }
  txn.commit();
  run.tally.tables_deleted += deleted;
}

}  // namespace

void delete_empty_tables(Run& run) {
  const std::vector<Run::Due> due = run.due(Deadline::Emptiness);
  for (std::span rest(due); !rest.empty() && !run.stopping();) {
    const std::size_t count = std::min(rest.size(), tables_per_step);
    try {
      delete_those_still_due(run, rest.first(count));
    } catch (const std::exception&) {
      // One damaged table must not keep the others.
      run.save_failure();
      for (std::size_t i = 0; i < count && count > 1; ++i) {
        run.isolating_failure([&] { delete_those_still_due(run, rest.subspan(i, 1)); });
      }
    }
    rest = rest.subspan(count);
  }
}

}  // namespace freshet::engine
