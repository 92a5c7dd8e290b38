#include "engine/catalog/named_table.hpp"

#include "engine/catalog/deletion.hpp"
#include "engine/catalog/redefinition.hpp"
#include "engine/catalog/vector_lifecycle.hpp"
#include "engine/format/layout.hpp"
#include "engine/schema/vector_values.hpp"
#include "engine/txn/lookup.hpp"
#include "model/wording/tables.hpp"

namespace freshet::engine {
namespace {

TableId id_of(Context& context, const TableArn& arn) {
  if (auto id = look_up_id(context, arn)) return *std::move(id);
  throw table_not_found(arn.table);
}

std::vector<std::string> locks_for(const TableId& id, std::span<const TableId> others) {
  std::vector<std::string> locks{layout::catalog_lock, id.text()};
  for (const TableId& other : others) locks.push_back(other.text());
  return locks;
}

}  // namespace

NamedTableTransaction::NamedTableTransaction(Context& context, const TableArn& arn)
    : NamedTableTransaction(context, arn, id_of(context, arn)) {}

NamedTableTransaction::NamedTableTransaction(Context& context, const TableArn& arn,
                                             const TableId& id, std::span<const TableId> others)
    : Transaction(context, locks_for(id, others), {layout::name(arn), layout::table(id)}) {
  // A cached definition that is still current spares parsing the stored one.
  if (const TablePtr cached = context.tables.find(arn.owner, arn.table);
      cached && cached->id == id) {
    confirm(cached);
  }
  locked_ = naming_damage(arn.table, [&] { return table(id); });
  if (holder_of_name(*this, arn) != id) throw table_not_found(arn.table);
  if (locked_ == nullptr) throw damage_at(raw(), layout::name(arn), "names no table");
}

void with_named_members(Context& context, const TableArn& arn,
                        const std::function<bool(Transaction&, Members&)>& work) {
  const TableId id = id_of(context, arn);
  // Most tables have no companions, so the first try locks none.
  std::vector<TableId> companions;
  for (int misses = 0; misses < max_stale_attempts;) {
    NamedTableTransaction txn(context, arn, id, companions);
    companions = companions_of(txn.locked().table());
    if (!txn.has_locked(companions)) {
      ++misses;
    } else if (Members members = members_of(txn, txn.locked()); work(txn, members)) {
      return;
    }
  }
  throw too_many_changes();
}

void check_takes_changes(const Table& table, Instant now) {
  const Status status = status_of(table, now);
  const std::string& name = table.arn.table.text();
  if (table.restore) throw table_not_found(table.arn.table);
  if (status == Status::Creating) throw wording::table_in_use("created", name);
  if (status == Status::Deleting) throw wording::table_in_use("deleted", name);
  if (table.replication && std::ranges::any_of(table.replication->peers, &Peer::is_filling)) {
    throw wording::table_in_use("updated", name);
  }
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

LockedTable& add_kinesis_stream(Transaction& txn, const TableArn& holder,
                                KinesisSettings settings) {
  Table table{.id = txn.context().new_table_id(), .arn = holder, .kinesis = std::move(settings)};
  LockedTable& locked = add_named_table(txn, std::move(table), {});
  // Its shards start at this position, so no record may have it.
  locked.head.take_position(txn.now());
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
  description.destinations = table.destinations;
  return description;
}

void describe_replicas(const Context& context, const Table& table, TableDescription& description) {
  if (!table.replication) return;
  const Replication& replication = *table.replication;
  std::vector<ReplicaDescription> replicas;
  for (const Peer& peer : replication.peers) {
    auto other = decode_if_present<Table>(read_if_sound(context.raw, layout::table(peer.id)));
    if (!other || other->deleted) continue;
    const Status status = other->is_filling ? Status::Creating : Status::Active;
    replicas.push_back({other->arn.owner.region, status, std::move(other->spec)});
  }
  if (replicas.empty()) return;
  std::ranges::sort(replicas, {}, &ReplicaDescription::region);
  description.replication = {std::move(replicas), replication.consistency, replication.witness,
                             replication.disassociation_protection};
}

TableDescription commit_and_describe(Transaction& txn, const LockedTable& locked) {
  txn.commit();
  TableDescription description = describe(locked.table(), locked.head, txn.now());
  describe_replicas(txn.context(), locked.table(), description);
  return description;
}

}  // namespace freshet::engine
