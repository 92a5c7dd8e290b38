#include "api/tables/replicas.hpp"

#include "api/protocol/names.hpp"
#include "api/tables/table_fields.hpp"
#include "api/tables/table_json.hpp"
#include "engine/engine.hpp"
#include "engine/schema/capacity_rules.hpp"
#include "model/wording/replicas.hpp"
#include "model/wording/tables.hpp"

namespace freshet::api {

namespace {

constexpr std::array<std::string_view, 4> replica_members{
    "ReplicaUpdates", "MultiRegionConsistency", "GlobalTableWitnessUpdates",
    "DisassociationProtectionEnabled"};
constexpr auto disassociation_modes = enum_names<bool>({{true, "WAIT_FOR_REPLICATION"}});

std::string read_region(const Fields& in) {
  const std::string_view region = in.string("RegionName", {.min = 1, .max = 64});
  if (!region.empty() && !has_plain_characters(region))
    in.violate("RegionName", "Member must name a region");
  return std::string(region);
}

engine::ReadOverride read_override(const Fields& in) {
  engine::ReadOverride reads;
  if (const auto units = in.optional_object("ProvisionedThroughputOverride")) {
    reads.provisioned = units->optional_integer("ReadCapacityUnits", {.min = 1});
  }
  if (const auto units = in.optional_object("OnDemandThroughputOverride")) {
    reads.maximum = units->optional_integer("MaxReadRequestUnits");
  }
  return reads;
}

engine::ReplicaRequest read_replica(const Fields& in) {
  engine::ReplicaRequest replica{
      .region = read_region(in),
      .kms_key = std::optional<std::string>(in.optional_string("KMSMasterKeyId", {.max = 2048})),
      .table_class = read_table_class(in, "TableClassOverride"),
      .reads = read_override(in)};
  if (const auto indexes = in.optional_objects("GlobalSecondaryIndexes", {.min = 1})) {
    for (const Fields& index : *indexes)
      replica.index_reads[plain_name(index, "IndexName")] = read_override(index);
  }
  return replica;
}

void read_replica_update(const Fields& in, engine::ReplicaChange& change) {
  if (!in.has("Create") && !in.has("Update") && !in.has("Delete") && !in.has("Disassociate")) {
    throw wording::empty_replica_update();
  }
  if (const auto one = in.optional_object("Create")) change.created.push_back(read_replica(*one));
  if (const auto one = in.optional_object("Update")) change.updated.push_back(read_replica(*one));
  if (const auto one = in.optional_object("Delete")) change.deleted.push_back(read_region(*one));
  if (const auto one = in.optional_object("Disassociate")) {
    one->choice("DisassociationMode", disassociation_modes);
    change.disassociated.push_back(read_region(*one));
  }
}

void read_witness_update(const Fields& in, engine::ReplicaChange& change) {
  if (!in.has("Create") && !in.has("Delete")) throw wording::empty_replica_update();
  if (const auto one = in.optional_object("Create")) change.created_witness = read_region(*one);
  if (const auto one = in.optional_object("Delete")) change.deleted_witness = read_region(*one);
}

engine::ReplicaChange read_replica_change(const Fields& in) {
  engine::ReplicaChange change;
  if (const auto updates = in.optional_objects("ReplicaUpdates", {.min = 1})) {
    for (const Fields& update : *updates) read_replica_update(update, change);
  }
  if (const auto updates = in.optional_objects("GlobalTableWitnessUpdates", {.min = 1, .max = 1})) {
    for (const Fields& update : *updates) read_witness_update(update, change);
  }
  change.asks_for_strong = in.optional_choice("MultiRegionConsistency", engine::consistencies) ==
                           engine::Consistency::Strong;
  change.disassociation_protection = in.optional_boolean("DisassociationProtectionEnabled");
  return change;
}

// Tools repeat the attribute definitions with any change, so those are let through.
void check_changes_nothing_else(const Fields& in, const engine::ReplicaChange& change) {
  const engine::TableChange other = read_table_change(in);
  const engine::TableSettings& settings = other.settings;
  const auto has = [&](std::string_view member) { return in.has(member); };
  in.check();
  if (settings.billing || !settings.capacity.empty() || settings.stream || settings.encryption ||
      settings.table_class || settings.deletion_protection ||
      other.indexes_created_or_deleted() != 0 || !other.updated_indexes.empty() ||
      (change.disassociation_protection && std::ranges::count_if(replica_members, has) > 1)) {
    throw wording::replicas_change_alone();
  }
}

// MultiRegionConsistency only describes the replicas that the same request creates.
void check_changes_something(const Fields& in) {
  const auto is_change = [&](std::string_view member) {
    return member != "MultiRegionConsistency" && in.has(member);
  };
  if (std::ranges::none_of(replica_members, is_change)) throw wording::nothing_to_update();
}

bool reads_differ(const engine::Capacity& own, const engine::Capacity& theirs) {
  return own.provisioned.read != theirs.provisioned.read ||
         read_maximum(own) != read_maximum(theirs);
}

void write_read_overrides(JsonWriter& out, const engine::Capacity& own,
                          const engine::Capacity& theirs) {
  if (own.provisioned.read != theirs.provisioned.read) {
    out.object("ProvisionedThroughputOverride",
               [&] { out.integer("ReadCapacityUnits", theirs.provisioned.read); });
  }
  if (const std::int64_t maximum = read_maximum(theirs); maximum != read_maximum(own)) {
    out.object("OnDemandThroughputOverride",
               [&] { out.integer("MaxReadRequestUnits", maximum == 0 ? -1 : maximum); });
  }
}

void write_index_overrides(JsonWriter& out, const engine::TableSpec& own,
                           const engine::TableSpec& theirs) {
  std::vector<std::pair<const engine::IndexSpec*, const engine::IndexSpec*>> differing;
  for (const engine::IndexSpec& index : own.indexes) {
    const auto same = std::ranges::find(theirs.indexes, index.name, &engine::IndexSpec::name);
    if (same != theirs.indexes.end() && reads_differ(index.capacity, same->capacity)) {
      differing.emplace_back(&index, &*same);
    }
  }
  if (differing.empty()) return;
  out.array("GlobalSecondaryIndexes", [&] {
    for (const auto& pair : differing) {
      out.object([&] {
        out.string("IndexName", pair.first->name);
        write_read_overrides(out, pair.first->capacity, pair.second->capacity);
      });
    }
  });
}

void write_replica(JsonWriter& out, const engine::TableDescription& table,
                   const engine::ReplicaDescription& replica) {
  const engine::InertSettings& inert = replica.spec.inert;
  out.string("RegionName", replica.region);
  out.string("ReplicaStatus", table_statuses.name_of(replica.status));
  if (inert.kms_key && !inert.kms_key->empty()) out.string("KMSMasterKeyId", *inert.kms_key);
  write_read_overrides(out, table.spec.capacity, replica.spec.capacity);
  write_index_overrides(out, table.spec, replica.spec);
  const std::string table_class = inert.table_class.value_or("STANDARD");
  if (table_class != table.spec.inert.table_class.value_or("STANDARD")) {
    out.object("ReplicaTableClassSummary", [&] { out.string("TableClass", table_class); });
  }
}

}  // namespace

bool changes_replicas(const Fields& in) {
  return std::ranges::any_of(replica_members,
                             [&](std::string_view member) { return in.has(member); });
}

engine::TableDescription update_replicas(const Fields& in, const Call& call, const TableArn& arn) {
  const engine::ReplicaChange change = read_replica_change(in);
  check_changes_nothing_else(in, change);
  check_changes_something(in);
  if (call.is_shared() && !change.created.empty()) {
    throw validation_error(
        "With --shared, every region sees the same tables, so a table cannot have replicas");
  }

  engine::TableDescription table = call.engine().catalog().update_replicas(arn, change);
  if (!change.disassociation_protection) table.status = engine::Status::Updating;
  engine::drop_removed_ceilings(table.spec);
  if (!table.replication) return table;
  for (engine::ReplicaDescription& replica : table.replication->replicas) {
    if (std::ranges::count(change.created, replica.region, &engine::ReplicaRequest::region) != 0) {
      replica.status = engine::Status::Creating;
    }
  }
  return table;
}

void write_replication(JsonWriter& out, const engine::TableDescription& table) {
  const engine::ReplicationDescription& replication = *table.replication;
  out.string("GlobalTableVersion", "2019.11.21");
  out.string("GlobalTableSettingsReplicationMode", "ENABLED_WITH_OVERRIDES");
  out.array("Replicas", [&] {
    for (const auto& replica : replication.replicas)
      out.object([&] { write_replica(out, table, replica); });
  });
  if (replication.consistency == engine::Consistency::Strong) {
    out.string("MultiRegionConsistency", "STRONG");
  } else {
    out.boolean("DisassociationProtectionEnabled", replication.disassociation_protection);
  }
  if (!replication.witness) return;
  out.array("GlobalTableWitnesses", [&] {
    out.object([&] {
      out.string("RegionName", *replication.witness);
      out.string("WitnessStatus", "ACTIVE");
    });
  });
}

}  // namespace freshet::api
