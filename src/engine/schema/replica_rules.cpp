#include "engine/schema/replica_rules.hpp"

#include <algorithm>
#include <set>

#include "engine/schema/capacity_rules.hpp"
#include "model/wording/replicas.hpp"
#include "model/wording/tables.hpp"

namespace freshet::engine {

namespace {

// A strongly consistent table must keep within one of these.
const std::array<std::set<std::string_view>, 3> region_sets{{
    {"us-east-1", "us-east-2", "us-west-2"},
    {"eu-central-1", "eu-west-1", "eu-west-2", "eu-west-3"},
    {"ap-northeast-1", "ap-northeast-2", "ap-northeast-3"},
}};

void check_strong_creation(const ReplicaChange& change, const TableSpec& table,
                           const std::string& region) {
  if (!change.deleted.empty() || !change.disassociated.empty() || change.deleted_witness) {
    throw wording::two_replica_actions();
  }
  std::set<std::string_view> regions{region};
  for (const ReplicaRequest& replica : change.created) regions.insert(replica.region);
  if (change.created_witness) regions.insert(*change.created_witness);
  const std::size_t added = change.created.size() + (change.created_witness ? 1 : 0);
  if (added != 2 || regions.size() != 3) throw wording::strong_replica_count();

  const auto has_all = [&](const auto& set) { return std::ranges::includes(set, regions); };
  if (std::ranges::none_of(region_sets, has_all)) throw wording::strong_regions();
  if (std::ranges::any_of(table.indexes, &IndexSpec::is_local)) throw wording::strong_local_index();
  check_replicable(table, Consistency::Strong);
}

void check_strong_removal(const ReplicaChange& change) {
  if (!change.disassociated.empty()) throw wording::strong_disassociation();
  const std::set regions(change.deleted.begin(), change.deleted.end());
  const std::size_t removed = regions.size() + (change.deleted_witness ? 1 : 0);
  if (removed == 1) throw wording::strong_single_deletion();
}

void check_regions(const ReplicaChange& change, const std::string& own) {
  if (std::ranges::count(change.created, own, &ReplicaRequest::region) != 0 ||
      std::ranges::count(change.deleted, own) != 0) {
    throw wording::replica_in_own_region();
  }
  for (const std::string& region : change.disassociated) {
    if (region == own) continue;
    throw validation_error("A replica can be disassociated only by a request to its own region");
  }
}

void override_reads(Capacity& capacity, const ReadOverride& reads, BillingMode billing,
                    std::string_view index, Instant now) {
  CapacityRequest request;
  if (reads.provisioned) request.provisioned = {*reads.provisioned, capacity.provisioned.write};
  if (reads.maximum) request.on_demand_limit = {.read = reads.maximum};
  change_capacity(capacity, request, billing, index, now);
}

// A replica keeps its own read settings until another replica's are changed.
void keep_read_overrides(Capacity& synced, const Capacity& own, const Capacity& before) {
  if (synced.provisioned.read == before.provisioned.read) {
    synced.provisioned.read = own.provisioned.read;
  }
  if (read_maximum(synced) == read_maximum(before) && read_maximum(synced) != read_maximum(own)) {
    synced.on_demand_limit = {read_maximum(own),
                              synced.on_demand_limit.value_or(Throughput()).write};
  }
}

const IndexSpec* index_named(const TableSpec& table, const std::string& name) {
  const auto found = std::ranges::find(table.indexes, name, &IndexSpec::name);
  return found == table.indexes.end() ? nullptr : &*found;
}

}  // namespace

void check_replica_change(const ReplicaChange& change, const TableSpec& table,
                          const std::string& region, std::optional<Consistency> consistency) {
  check_regions(change, region);
  if (!std::ranges::all_of(change.updated, &ReplicaRequest::overrides_anything)) {
    throw wording::empty_replica_update();
  }

  const bool adds = !change.created.empty() || change.created_witness;
  if (adds && (change.asks_for_strong || consistency == Consistency::Strong)) {
    if (consistency) throw wording::strong_replica_count();
    check_strong_creation(change, table, region);
  } else if (consistency == Consistency::Strong) {
    check_strong_removal(change);
  } else if (change.asks_for_strong) {
    throw wording::strong_replica_count();
  } else if (change.created_witness || change.deleted_witness) {
    throw wording::needless_witness();
  } else if (change.created.size() + change.deleted.size() + change.disassociated.size() > 1) {
    throw wording::two_replica_actions();
  }
  if (adds && table.billing == BillingMode::Provisioned) throw wording::replica_needs_scaling();
}

void check_replicable(const TableSpec& table, Consistency consistency) {
  if (consistency == Consistency::Eventual && !table.stream) throw wording::replica_needs_stream();
  if (consistency == Consistency::Strong && table.expiry_attribute) throw wording::strong_expiry();
}

TableSpec replica_spec(const TableSpec& source, const ReplicaRequest& request, Instant now) {
  TableSpec replica{.key = source.key, .billing = source.billing};
  sync_settings(replica, TableSpec(replica), source);
  override_settings(replica, request, now);
  return replica;
}

void override_settings(TableSpec& replica, const ReplicaRequest& request, Instant now) {
  if (request.kms_key) replica.inert.kms_key = request.kms_key;
  if (request.table_class) replica.inert.table_class = request.table_class;
  override_reads(replica.capacity, request.reads, replica.billing, "", now);
  for (const auto& [name, reads] : request.index_reads) {
    const auto index = std::ranges::find(replica.indexes, name, &IndexSpec::name);
    if (index == replica.indexes.end() || !index->is_global()) throw wording::index_not_found(name);
    override_reads(index->capacity, reads, replica.billing, name, now);
  }
  drop_removed_ceilings(replica);
}

void sync_settings(TableSpec& replica, const TableSpec& before, const TableSpec& after) {
  const TableSpec own = replica;
  replica.attribute_definitions = after.attribute_definitions;
  replica.indexes = after.indexes;
  replica.billing = after.billing;
  replica.capacity = after.capacity;
  replica.stream = after.stream;
  replica.expiry_attribute = after.expiry_attribute;
  replica.inert.on_demand_since = after.inert.on_demand_since;
  if (before.inert.table_class != after.inert.table_class) {
    replica.inert.table_class = after.inert.table_class;
  }
  // A key belongs to its region, so only whether there is one is synced.
  if (before.inert.kms_key.has_value() != after.inert.kms_key.has_value()) {
    replica.inert.kms_key = after.inert.kms_key ? std::optional<std::string>("") : std::nullopt;
  }

  const bool keeps_mode = before.billing == after.billing;
  if (keeps_mode) keep_read_overrides(replica.capacity, own.capacity, before.capacity);
  for (IndexSpec& index : replica.indexes) {
    const IndexSpec* was = index_named(own, index.name);
    index.insights = was == nullptr ? std::nullopt : was->insights;
    if (const IndexSpec* theirs = index_named(before, index.name); was && theirs && keeps_mode) {
      keep_read_overrides(index.capacity, was->capacity, theirs->capacity);
    }
  }
}

std::int64_t read_maximum(const Capacity& capacity) {
  return std::max<std::int64_t>(capacity.on_demand_limit.value_or(Throughput()).read, 0);
}

}  // namespace freshet::engine
