#include "engine/catalog/deletion.hpp"
#include "engine/format/layout.hpp"
#include "engine/jobs/jobs.hpp"
#include "engine/jobs/tasks.hpp"

namespace freshet::engine {
namespace {

constexpr std::size_t tables_per_purge_step = 16;

// A pin means that a transfer is still reading the table's rows.
bool may_purge(const Context& context, const Head& head) {
  return head.purge_owner == context.incarnation && head.pins.empty();
}

LockedTable* owned_tombstone(Transaction& txn, const TableId& id) {
  LockedTable* locked = txn.table(id);
  const bool owned = locked != nullptr && may_purge(txn.context(), locked->head);
  return owned && is_due(locked->head, Deadline::Purge, txn.now()) ? locked : nullptr;
}

// The head of a deleted table whose purge this incarnation owns. It is read without the lock, so
// the answer may be out of date.
std::optional<Head> owned_head(Context& context, const TableId& id) {
  const std::optional<Bytes> row = context.read({.keys = {layout::head(id)}}).values[0];
  std::optional<Head> head = row ? std::optional(Head::decode(*row)) : std::nullopt;
  return head && may_purge(context, *head) ? head : std::nullopt;
}

// Erases some rows of each table, all in one commit, and returns whether any has more. Only the
// last step of a purge needs the catalog's lock, so the others leave it free.
bool purge_step(Run& run, const std::vector<TableId>& ids, bool may_finish) {
  std::vector<std::string> locks;
  if (may_finish) locks.emplace_back(layout::catalog_lock);
  for (const TableId& id : ids) locks.push_back(id.text());
  Transaction txn(run.context, std::move(locks));

  const std::size_t max_rows = run.rows_to_keep_up();
  bool more = false;
  for (const TableId& id : ids) {
    LockedTable* locked = owned_tombstone(txn, id);
    if (locked == nullptr) continue;
    const bool erases_shards = locked->head.erasure_of(storage::Space::Shards) != nullptr;
    advance_tasks(txn, *locked, max_rows);
    if (may_finish && locked->head.tasks.empty()) {
      finish_purge(txn, *locked, erases_shards);
    } else {
      more = true;
    }
    if (txn.is_full(removed_bytes_per_step)) break;
  }
  txn.commit();
  return more;
}

// Adds the records and shards of the tables in that queue to their purges.
void take_in_unlisted_tables(Run& run) {
  storage::Scan queue = layout::all_unlisted(tables_per_purge_step);
  for (bool more = true; more && !run.stopping();) {
    const storage::Snapshot page = run.context.raw.read({.scan = queue});
    if (page.rows.empty()) return;

    std::vector<std::string> locks;
    std::vector<storage::RowKey> definitions;
    for (const storage::Row& row : page.rows) {
      locks.push_back(layout::table_in(row.key).text());
      definitions.push_back(layout::table(layout::table_in(row.key)));
    }
    Transaction txn(run.context, std::move(locks), std::move(definitions));
    for (const storage::Row& row : page.rows) {
      try {
        if (LockedTable* locked = txn.table(layout::table_in(row.key))) purge_streams(txn, *locked);
        txn.erase({queue.space, queue.scope, row.key});
      } catch (const storage::Damage&) {
        run.save_failure();
      }
    }
    txn.commit();
    more = storage::advance(queue, page);
  }
}

// Test suites delete many tables that hold almost nothing. These are purged together, since a sync
// for each would slow the suite's writes.
void purge_small_tables(Run& run) {
  constexpr std::int64_t few_items = rows_per_step / tables_per_purge_step;
  std::vector<TableId> small;
  const auto flush = [&] {
    if (!small.empty()) run.isolating_failure([&] { purge_step(run, small, true); });
    small.clear();
  };
  for (const Run::Due& due : run.due(Deadline::Purge)) {
    if (run.stopping()) return;
    run.isolating_failure([&] {
      const std::optional<Head> head = owned_head(run.context, due.table);
      if (head && head->usage.items <= few_items) small.push_back(due.table);
    });
    if (small.size() == tables_per_purge_step) flush();
  }
  flush();
}

}  // namespace

void purge(Run& run) {
  run.isolating_failure([&] { take_in_unlisted_tables(run); });
  purge_small_tables(run);
  run.for_each_due(Deadline::Purge, [&](const TableId& id, Instant) {
    const std::optional<Head> head = owned_head(run.context, id);
    return head && purge_step(run, {id}, head->tasks.empty());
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
