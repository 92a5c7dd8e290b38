#include <set>

#include "engine/catalog/deletion.hpp"
#include "engine/format/layout.hpp"
#include "engine/jobs/jobs.hpp"
#include "storage/paging.hpp"

namespace freshet::engine {
namespace {

using storage::Space;

Instant cutoff_for(const Table& table, const Options& options, Instant now) {
  return now - table.retention(options);
}

storage::Scan old_records(const TableId& id, const Shard& shard, Instant cutoff,
                          std::size_t limit) {
  return layout::records_of(id, shard.number, shard.trimmed,
                            std::max(Position::at(cutoff), shard.trimmed), limit);
}

bool is_closed_by(const Shard& shard, Instant cutoff) {
  return shard.closed_at && *shard.closed_at <= cutoff;
}

// Returns whether the shard may have more records that were old when the sweep began.
bool trim_step(Run& run, const TableId& id, const storage::RowKey& shard_row, Instant began) {
  Transaction txn(run.context, {id.text()}, {shard_row, layout::table(id)});
  LockedTable* locked = txn.table(id);
  auto shard = decode_if_present<Shard>(txn.get(shard_row));
  if (locked == nullptr || !shard) return false;

  const Instant cutoff =
      cutoff_for(locked->table(), run.context.options, std::min(began, txn.now()));
  const storage::Snapshot old =
      txn.read({.scan = old_records(id, *shard, cutoff, run.rows_to_keep_up())});
  if (old.rows.empty()) return false;
  for (const storage::Row& row : old.rows) txn.erase({Space::Records, id.text(), row.key});
  shard->trimmed = layout::position_in(old.rows.back().key);
  txn.put(shard_row, encode(*shard));
  locked->head.records -= std::ssize(old.rows);
  txn.commit();

  run.tally.records_trimmed += old.rows.size();
  run.context.observer.records_trimmed(old.rows.size());
  return old.cut_short;
}

// Whether the range has a shard that will remain once those in `going` are removed.
bool outlives(Transaction& txn, storage::Scan shards, const std::set<Bytes>& going) {
  shards.max_rows = going.size() + 1;
  bool survivor = false;
  storage::scan_while(txn, shards, [&](const storage::Row& row) {
    survivor = !going.contains(row.key);
    return !survivor;
  });
  return survivor;
}

// A stream goes with its last shard, and a purged table with its last stream.
void reclaim_step(Run& run, const TableId& id, const std::vector<storage::RowKey>& candidates) {
  Transaction txn(run.context, {layout::catalog_lock, id.text()}, candidates);
  LockedTable* locked = txn.table(id);
  if (locked == nullptr) return;
  const Instant cutoff = cutoff_for(locked->table(), run.context.options, txn.now());

  std::set<Bytes> going;
  std::set<StreamLabel> streams;
  for (const storage::RowKey& row : candidates) {
    const auto shard = decode_if_present<Shard>(txn.get(row));
    if (!shard || !is_closed_by(*shard, cutoff) || shard->trimmed != shard->end) continue;
    txn.erase(row);
    going.insert(row.key);
    streams.insert(shard->stream);
  }
  for (const StreamLabel& label : streams) {
    if (!outlives(txn, layout::shards_of(id, label, 1), going)) {
      txn.erase(layout::stream(locked->table().stream_arn(label)));
    }
  }
  forget_if_spent(*locked, outlives(txn, layout::whole(Space::Shards, id.text(), 1), going));
  txn.commit();

  run.tally.shards_reclaimed += going.size();
  run.context.observer.shards_reclaimed(going.size());
}

// Reads the shards without the table's lock, and takes it only where there seems to be work.
void sweep_table(Run& run, const Table& table, Instant now) {
  storage::Store& store = run.context.store;
  const Instant cutoff = cutoff_for(table, run.context.options, now);
  std::vector<std::vector<storage::RowKey>> spent;
  storage::scan_while(
      store, layout::whole(Space::Shards, table.id.text(), rows_per_step),
      [&](const storage::Row& row) {
        const auto shard = decode<Shard>(row.value);
        const storage::RowKey shard_row{Space::Shards, table.id.text(), row.key};
        bool more = shard.trimmed != shard.end && shard.trimmed.time() < cutoff &&
                    !store.read({.scan = old_records(table.id, shard, cutoff, 1)}).rows.empty();
        while (more && !run.stopping()) more = trim_step(run, table.id, shard_row, now);
        if (is_closed_by(shard, cutoff)) {
          if (spent.empty() || spent.back().size() == rows_per_step) spent.emplace_back();
          spent.back().push_back(shard_row);
        }
        return !run.stopping();
      });
  for (const auto& candidates : spent) {
    if (!run.stopping()) reclaim_step(run, table.id, candidates);
  }
}

}  // namespace

void enforce_retention(Run& run) {
  const Instant now = run.context.read_timed({}).now;
  storage::scan_while(
      run.context.store, layout::whole(Space::Tables, "", rows_per_step),
      [&](const storage::Row& row) {
        run.isolating_failure([&] { sweep_table(run, decode<Table>(row.value), now); });
        return !run.stopping();
      });
}

}  // namespace freshet::engine
