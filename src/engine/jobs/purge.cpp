#include "engine/catalog/deletion.hpp"
#include "engine/format/layout.hpp"
#include "engine/jobs/jobs.hpp"
#include "engine/jobs/tasks.hpp"

namespace freshet::engine {
namespace {

LockedTable* owned_tombstone(Transaction& txn, const TableId& id) {
  LockedTable* locked = txn.table(id);
  const bool owned = locked != nullptr && locked->head.purge_owner == txn.context().incarnation;
  return owned && is_due(locked->head, Deadline::Purge, txn.now()) ? locked : nullptr;
}

// The head of a deleted table whose purge this incarnation owns. It is read without the lock, so
// the answer may be out of date.
std::optional<Head> owned_head(Context& context, const TableId& id) {
  const std::optional<Bytes> row = context.store.read({.keys = {layout::head(id)}}).values[0];
  std::optional<Head> head = row ? std::optional(Head::decode(*row)) : std::nullopt;
  return head && head->purge_owner == context.incarnation ? head : std::nullopt;
}

// Erases some rows of each table, all in one commit, and returns whether any has more. Only the
// last step of a purge needs the catalog's lock, so the others leave it free.
bool purge_step(Context& context, const std::vector<TableId>& ids, bool may_finish) {
  std::vector<std::string> locks;
  if (may_finish) locks.emplace_back(layout::catalog_lock);
  for (const TableId& id : ids) locks.push_back(id.text());
  Transaction txn(context, std::move(locks));

  bool more = false;
  for (const TableId& id : ids) {
    LockedTable* locked = owned_tombstone(txn, id);
    if (locked == nullptr) continue;
    advance_tasks(txn, *locked, rows_per_step);
    if (may_finish && locked->head.tasks.empty()) {
      finish_purge(txn, *locked);
    } else {
      more = true;
    }
  }
  txn.commit();
  return more;
}

// Test suites delete many tables that hold almost nothing. These are purged together, since a sync
// for each would slow the suite's writes.
void purge_small_tables(Run& run) {
  constexpr std::size_t tables_per_step = 16;
  constexpr std::int64_t few_items = rows_per_step / tables_per_step;
  std::vector<TableId> small;
  const auto flush = [&] {
    if (!small.empty()) run.isolating_failure([&] { purge_step(run.context, small, true); });
    small.clear();
  };
  for (const Run::Due& due : run.due(Deadline::Purge)) {
    if (run.stopping()) return;
    const std::optional<Head> head = owned_head(run.context, due.table);
    if (head && head->usage.items <= few_items) small.push_back(due.table);
    if (small.size() == tables_per_step) flush();
  }
  flush();
}

}  // namespace

void purge(Run& run) {
  purge_small_tables(run);
  run.for_each_due(Deadline::Purge, [&](const TableId& id, Instant) {
    const std::optional<Head> head = owned_head(run.context, id);
    return head && purge_step(run.context, {id}, head->tasks.empty());
  });
}

void take_over_purges(Run& run) {
  const auto take_over = [&](const TableId& id, Instant) {
    Transaction txn(run.context, {id.text()});
    if (LockedTable* locked = txn.table(id); locked != nullptr && locked->head.purge_owner) {
      locked->head.purge_owner = run.context.incarnation;
      txn.commit();
    }
    return false;
  };
  // Looking far ahead also finds the purges that a control-plane delay is still holding back.
  run.for_each_due(Deadline::Purge, take_over, -std::chrono::years(200));
}

}  // namespace freshet::engine
