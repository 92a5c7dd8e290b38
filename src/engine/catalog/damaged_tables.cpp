#include "engine/catalog/damaged_tables.hpp"

#include "engine/catalog/deletion.hpp"
#include "engine/format/layout.hpp"
#include "engine/txn/lookup.hpp"

namespace freshet::engine {
namespace {

constexpr std::size_t rows_per_search = 256;

// Goes by the name's row or, if that is damaged, by the definitions.
std::optional<TableId> find_id(const RawReader& source, const TableArn& arn) {
  if (const auto name = read_if_sound(source, layout::name(arn))) return decode<Name>(*name).table;

  std::optional<TableId> id;
  const auto look = [&](const storage::Row& row) {
    const auto table = decode<Table>(row.value);
    if (!table.deleted && !table.unnamed && table.arn == arn) {
      id = table.id;
    }
    return !id;
  };
  scan_past_damage(source, layout::whole(storage::Space::Tables, "", rows_per_search), look,
                   [](const storage::RowKey&) {});
  return id;
}

// A head says which deadlines its table has. Without one, they have to be searched for.
void erase_deadlines(Transaction& txn, const TableId& id) {
  for (std::size_t job = 0; job < deadline_count; ++job) {
    const storage::Scan scan =
        layout::deadlines_due(static_cast<Deadline>(job), Instant::max(), rows_per_search);
    storage::scan_all(txn.raw(), scan, [&](const storage::Row& row) {
      if (layout::table_in(row.key) == id) txn.erase({scan.space, scan.scope, row.key});
    });
  }
}

}  // namespace

Table delete_damaged_table(Context& context, const TableArn& arn, Protection protection) {
  const std::optional<TableId> id = find_id(context.raw, arn);
  std::vector<std::string> locks{layout::catalog_lock};
  if (id) locks.push_back(id->text());
  Transaction txn(context, std::move(locks));
  // Another call may have deleted the table meanwhile, and its name may have a successor.
  if (find_id(txn.raw(), arn) != id) throw table_not_found(arn.table);

  Table table{.id = id.value_or(TableId()), .arn = arn, .created_at = txn.now(), .deleted = true};
  if (!id) {
    txn.erase(layout::name(arn));
    txn.commit();
    return table;
  }

  if (const auto stored = read_if_sound(txn.raw(), layout::table(*id))) {
    table = decode<Table>(*stored);
  }
  if (protection == Protection::Honour) check_unprotected(table);
  table.spec.stream.reset();
  table.stream_lag.reset();
  // It may have had indexes, so their entries must be purged too.
  table.last_index = std::max<IndexId>(table.last_index, 1);
  table.was_replicated = true;

  erase_deadlines(txn, *id);
  unlist_streams(txn, layout::streams_in(arn.owner, arn.table, rows_per_search), id);
  LockedTable& locked = txn.add_table(std::move(table));
  // The same goes for its history.
  locked.head.history.emplace();
  delete_table(txn, locked, std::nullopt);
  purge_streams(txn, locked);
  txn.commit();
  return locked.table();
}

}  // namespace freshet::engine
