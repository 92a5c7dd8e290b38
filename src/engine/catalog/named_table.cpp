#include "engine/catalog/named_table.hpp"

#include "engine/catalog/deletion.hpp"
#include "engine/catalog/redefinition.hpp"
#include "engine/catalog/vector_lifecycle.hpp"
#include "engine/format/layout.hpp"
#include "engine/schema/vector_values.hpp"
#include "engine/txn/lookup.hpp"

namespace freshet::engine {
namespace {

TableId id_of(Context& context, const TableArn& arn) {
  if (auto id = look_up_id(context, arn)) return *std::move(id);
  throw table_not_found(arn.table);
}

}  // namespace

NamedTableTransaction::NamedTableTransaction(Context& context, const TableArn& arn)
    : NamedTableTransaction(context, arn, id_of(context, arn)) {}

NamedTableTransaction::NamedTableTransaction(Context& context, const TableArn& arn,
                                             const TableId& id)
    : Transaction(context, {layout::catalog_lock, id.text()},
                  {layout::name(arn), layout::table(id)}) {
  // A cached definition that is still current spares parsing the stored one.
  if (const TablePtr cached = context.tables.find(arn.owner, arn.table);
      cached && cached->id == id) {
    confirm(cached);
  }
  locked_ = naming_damage(arn.table, [&] { return table(id); });
  if (holder_of_name(*this, arn) != id) throw table_not_found(arn.table);
  if (locked_ == nullptr) throw damage_at(raw(), layout::name(arn), "names no table");
}

std::optional<TableId> holder_of_name(Transaction& txn, const TableArn& arn) {
  const auto name = decode_if_present<Name>(txn.get(layout::name(arn)));
  return name && name->is_taken(txn.now()) ? std::optional(name->table) : std::nullopt;
}

LockedTable& add_named_table(Transaction& txn, Table table, TableSpec spec) {
  constexpr std::size_t streams_per_page = 256;
  if (!txn.context().options.keep_recreated_streams) {
    unlist_streams(txn, layout::streams_in(table.arn.owner, table.arn.table, streams_per_page));
  }
  txn.put(layout::name(table.arn), encode(Name{table.id}));
  table.created_at = txn.now();
  LockedTable& locked = txn.add_table(std::move(table));
  locked.head.last_write = txn.now();
  respecify(txn, locked, std::move(spec));
  return locked;
}

TableDescription describe(const Table& table, const Head& head, Instant now) {
  TableDescription description{.arn = table.arn,
                               .id = table.id,
                               .status = status_of(table, now),
                               .created_at = table.created_at,
                               .now = now,
                               .spec = table.spec,
                               .usage = head.usage};
  for (const IndexSpec& index : table.spec.indexes) {
    const IndexId id = table.index_ids.at(index.name);
    Status status = description.status == Status::Updating ? Status::Active : description.status;
    const bool building = head.backfill_of(id) != nullptr;
    if (building) status = Status::Creating;
    description.indexes.push_back(
        {.status = status,
         .usage = head.usage_of(id),
         .allocating = building && index.is_vector() && is_delayed(table.allocating_until, now)});
  }
  if (const IndexSpec* deleting = deleting_index_of(table, now)) {
    description.spec.indexes.push_back(*deleting);
    description.indexes.push_back({Status::Deleting});
  }
  for (const IndexSpec* index : one_index_per_vector(table.spec)) {
    description.usage.bytes -= head.vector_state_of(table.index_ids.at(index->name)).list_excess;
  }
  if (table.latest_stream) description.latest_stream = table.stream_arn(*table.latest_stream);
  if (table.recovery_start) description.earliest_restorable = table.earliest_restorable(now);
  description.restore = table.restore;
  return description;
}

TableDescription commit_and_describe(Transaction& txn, const LockedTable& locked) {
  txn.commit();
  return describe(locked.table(), locked.head, txn.now());
}

}  // namespace freshet::engine
