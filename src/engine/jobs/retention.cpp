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
  storage::Scan scan = layout::records_of(id, shard.number, shard.trimmed,
                                          std::max(Position::at(cutoff), shard.trimmed), limit);
  scan.max_bytes = removed_bytes_per_step;
  scan.keys_only = true;
  return scan;
}

bool is_closed_by(const Shard& shard, Instant cutoff) {
  return shard.closed_at && *shard.closed_at <= cutoff;
}

// Commits too.
void erase_records(Run& run, Transaction& txn, LockedTable& locked, const storage::Snapshot& old) {
  for (const storage::Row& row : old.rows) txn.erase({Space::Records, locked.id().text(), row.key});
  locked.head.records -= std::ssize(old.rows);
  txn.commit();
  run.tally.records_trimmed += old.rows.size();
  run.context.observer.records_trimmed(old.rows.size());
}

// Returns whether the shard may have more records that were old when the sweep began.
bool trim_step(Run& run, const TableId& id, const storage::RowKey& shard_row, Instant began) {
  Transaction txn(run.context, {id.text()}, {shard_row, layout::table(id)});
  LockedTable* locked = txn.table(id);
  auto shard = decode_if_present<Shard>(txn.get(shard_row));
  // A purge that is erasing the records has no use for their count.
  if (locked == nullptr || !shard || locked->head.erasure_of(Space::Shards) != nullptr) {
    return false;
  }

  const Instant cutoff =
      cutoff_for(locked->table(), run.context.options, std::min(began, txn.now()));
  const storage::Snapshot old =
      txn.read({.scan = old_records(id, *shard, cutoff, run.rows_to_keep_up())});
  if (old.rows.empty()) return false;
  const Bytes& last = old.rows.back().key;
  if (last.size() >= layout::record_key_bytes) shard->trimmed = layout::position_in(last);
  txn.put(shard_row, encode(*shard));
  erase_records(run, txn, *locked, old);
  return old.cut_short;
}

// Whether the range has a shard that will remain once those in `going` are removed.
bool outlives(Transaction& txn, storage::Scan shards, const std::set<Bytes>& going) {
  shards.max_rows = going.size() + 1;
  shards.keys_only = true;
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

// A damaged shard can never be trimmed. In a deleted table it goes with the purge, once it is all
// that is left to read.
void give_up_on_streams(Context& context, const Table& table) {
  Transaction txn(context, {layout::catalog_lock});
  unlist_streams(txn, layout::streams_in(table.arn.owner, table.arn.table, rows_per_step),
                 table.id);
  txn.put(layout::unlisted(table.id), "");
  txn.commit();
}

bool has_old_records(Context& context, const TableId& table, const Shard& shard, Instant cutoff) {
  if (shard.trimmed == shard.end || shard.trimmed.time() >= cutoff) return false;
  // Built within a && or a ?:, GCC 12 would destroy its members again at a later exception.
  const storage::Read oldest{.scan = old_records(table, shard, cutoff, 1)};
  return !context.read(oldest).rows.empty();
}

// Reads the shards without the table's lock, and takes it only where there seems to be work.
void sweep_table(Run& run, const Table& table, Instant now) {
  const Instant cutoff = cutoff_for(table, run.context.options, now);
  std::vector<std::vector<storage::RowKey>> spent;
  bool has_live_shard = false;
  const auto trim = [&](const storage::Row& row) {
    const auto shard = decode<Shard>(row.value);
    const storage::RowKey shard_row{Space::Shards, table.id.text(), row.key};
    bool more = has_old_records(run.context, table.id, shard, cutoff);
    while (more && !run.stopping()) more = trim_step(run, table.id, shard_row, now);
    if (is_closed_by(shard, cutoff)) {
      if (spent.empty() || spent.back().size() == rows_per_step) spent.emplace_back();
      spent.back().push_back(shard_row);
    } else {
      has_live_shard = true;
    }
    return !run.stopping();
  };
  std::optional<storage::RowKey> damaged;
  scan_past_damage(run.context.raw, layout::whole(Space::Shards, table.id.text(), rows_per_step),
                   trim, [&](storage::RowKey row) { damaged = std::move(row); });

  for (const auto& candidates : spent) {
    if (!run.stopping()) reclaim_step(run, table.id, candidates);
  }
  if (!damaged || run.stopping()) return;
  if (!table.deleted || has_live_shard) throw damage_at(run.context.raw, *damaged);
  give_up_on_streams(run.context, table);
}

// A Kinesis stream's shards have no rows. Its readers pass over old records by their time alone.
void trim_kinesis_stream(Run& run, const Table& table, Instant now) {
  for (ShardNumber number = 0; number < table.kinesis->shards; ++number) {
    const Shard shard{.number = number};
    bool more = has_old_records(run.context, table.id, shard, now - table.kinesis->retention());
    while (more && !run.stopping()) {
      Transaction txn(run.context, {table.id.text()}, {layout::table(table.id)});
      LockedTable* locked = txn.live_table(table.id);
      if (locked == nullptr) return;
      const Instant cutoff = std::min(now, txn.now()) - locked->table().kinesis->retention();
      const storage::Snapshot old =
          txn.read({.scan = old_records(table.id, shard, cutoff, run.rows_to_keep_up())});
      erase_records(run, txn, *locked, old);
      more = old.cut_short;
    }
  }
}

}  // namespace

void enforce_retention(Run& run) {
  const Instant now = run.context.read_timed({}).now;
  run.scan(layout::whole(Space::Tables, "", rows_per_step), [&](const storage::Row& row) {
    const auto table = decode<Table>(row.value);
    (table.kinesis ? trim_kinesis_stream : sweep_table)(run, table, now);
  });
}

}  // namespace freshet::engine
