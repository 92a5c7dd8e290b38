#include "engine/write/item_change.hpp"

#include <set>
#include <utility>

#include "engine/format/index_entries.hpp"
#include "engine/format/item_keys.hpp"
#include "engine/format/layout.hpp"
#include "engine/format/vector_entries.hpp"
#include "engine/schema/vector_values.hpp"
#include "engine/txn/history.hpp"
#include "engine/write/expiry_index.hpp"
#include "engine/write/indexes.hpp"
#include "engine/write/kinesis_feed.hpp"
#include "engine/write/replication.hpp"

namespace freshet::engine {
namespace {

std::size_t charged_bytes(const TableSpec& table, const Image& image) {
  auto bytes = static_cast<std::int64_t>(image.size_bytes());
  for (const IndexSpec* index : one_index_per_vector(table))
    bytes -= list_excess(*index, image.item());
  return static_cast<std::size_t>(bytes);
}

// The item's row, and those of its index entries before and after the change.
std::vector<storage::RowKey> rows_changed(const Table& table, const ItemChange& change) {
  std::set<Bytes> entries;
  for (const IndexSpec& index : table.spec.indexes) {
    const IndexId id = table.index_ids.at(index.name);
    for (const Item* item : {&change.before.item(), &change.after.item()}) {
      if (!index.is_vector()) {
        if (auto key = index_row_key(index, id, *item, change.row.key)) entries.insert(*key);
      } else if (auto keyed = vector_entry_of(table.spec, index, id, change.row.key, *item)) {
        entries.insert(keyed->key);
      }
    }
  }
  std::vector<storage::RowKey> rows{change.row};
  rows.reserve(1 + entries.size());
  for (const Bytes& key : entries)
    rows.push_back({storage::Space::IndexEntries, change.row.scope, key});
  return rows;
}

void stage_item(Transaction& txn, Head& head, const ItemChange& change, Position position) {
  if (change.after) {
    txn.put(change.row, item_row(*change.after.stored(), position));
  } else {
    txn.erase(change.row);
  }
  head.usage.items += (change.after ? 1 : 0) - (change.before ? 1 : 0);
  head.usage.bytes += static_cast<std::int64_t>(change.after.size_bytes()) -
                      static_cast<std::int64_t>(change.before.size_bytes());
}

void stage_record(Transaction& txn, LockedTable& locked, const ItemChange& change,
                  Position position) {
  const Table& table = locked.table();
  Bytes record = encode_record(*table.spec.stream, change.key, change.before.stored(),
                               change.after.stored(), change.cause);
  OpenShard& shard = locked.head.shard_for(partition_hash(change.row.key));
  const Position previous = std::exchange(shard.last, position);
  ++locked.head.records;
  if (table.settings.hot_tier_bytes != 0) {
    locked.arrivals.push_back({shard.number, previous, {position, record}});
  }
  txn.append_record(layout::record(table.id, shard.number, position), std::move(record));
}

}  // namespace

Consumption stage_change(Transaction& txn, LockedTable& locked, const ItemChange& change) {
  const Table& table = locked.table();
  Head& head = locked.head;
  Consumption consumed{.table = write_units(std::max(charged_bytes(table.spec, change.before),
                                                     charged_bytes(table.spec, change.after)))};
  head.last_write = std::max(head.last_write, txn.now());
  const bool replicates = table.replication && change.replicates;
  if (change.before == change.after) {
    // It is still the last write, and must beat an earlier one in another region.
    if (replicates) stage_replication(txn, locked, change, head.take_position(txn.now()));
    return consumed;
  }

  if (change.after) txn.require_room();
  const Position position = head.take_position(txn.now());
  if (const HistoryNeed need = history_need(txn, locked, position); need == HistoryNeed::Item) {
    stage_history(txn, locked, position, {change.row});
  } else if (need != HistoryNeed::None) {
    stage_history(txn, locked, position, rows_changed(table, change));
  }
  stage_item(txn, head, change, position);
  const Bytes& item_key = change.row.key;
  for (const IndexSpec& index : table.spec.indexes) {
    if (!head.covers(table.index_ids.at(index.name), item_key)) continue;
    const double units =
        stage_index_entry(txn, locked, index, item_key, change.before, change.after);
    if (units != 0) consumed.indexes.push_back({index.name, index.kind, units});
  }
  if (table.expiry_index && head.covers(*table.expiry_index, item_key)) {
    stage_expiry_entry(txn, locked, item_key, change.before, change.after);
  }
  if (table.spec.stream) stage_record(txn, locked, change, position);
  if (table.live_destination() != nullptr) feed_destination(txn, table, change, position);
  if (replicates) stage_replication(txn, locked, change, position);
  return consumed;
}

}  // namespace freshet::engine
