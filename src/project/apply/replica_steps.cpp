#include "project/apply/replica_steps.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace freshet::project {

namespace {

using client::find_at;
using client::Json;
using client::list_in;
using client::text_at;

// The regions of `these` that `those` lack.
std::vector<std::string> regions_beyond(const Replicas& these, const Replicas& those) {
  std::vector<std::string> regions;
  for (const auto& [region, settings] : these.by_region) {
    if (!those.by_region.contains(region)) regions.push_back(region);
  }
  return regions;
}

// Under strong consistency one call must name all the regions, and otherwise it may name only one.
std::vector<Step> steps_for_regions(const std::string& table, const std::string& action,
                                    const std::vector<std::string>& regions, const Replicas& kind) {
  const std::string_view verb = action == "Create" ? "add" : "delete";
  std::vector<Step> steps;
  for (const std::string& region : regions) {
    if (kind.is_strong && !steps.empty()) {
      steps.back().purpose += " and " + region;
    } else {
      steps.push_back(
          {"UpdateTable", {{"TableName", table}}, fmt::format("{} a replica in {}", verb, region)});
    }
    Json& request = steps.back().request;
    request["ReplicaUpdates"].emplace_back()[action]["RegionName"] = region;
    if (kind.is_strong && action == "Create") request["MultiRegionConsistency"] = "STRONG";
    if (!kind.witness.empty())
      request["GlobalTableWitnessUpdates"][0][action]["RegionName"] = kind.witness;
  }
  return steps;
}

TableSettings on_demand_version_of(TableSettings table) {
  table.request["BillingMode"] = "PAY_PER_REQUEST";
  table.request.erase("ProvisionedThroughput");
  if (!table.request.contains("GlobalSecondaryIndexes")) return table;
  for (Json& index : table.request["GlobalSecondaryIndexes"]) index.erase("ProvisionedThroughput");
  return table;
}

// Null if the table or the index has the wanted read settings.
Json read_overrides(const Json& current, const Json& wanted) {
  Json overrides;
  const Json* units = find_at(wanted, {"ProvisionedThroughput", "ReadCapacityUnits"});
  if (units != nullptr &&
      text_at(*units) != text_at(current, {"ProvisionedThroughput", "ReadCapacityUnits"})) {
    overrides["ProvisionedThroughputOverride"]["ReadCapacityUnits"] = *units;
  }
  const Json* limit = find_at(wanted, {"OnDemandThroughput", "MaxReadRequestUnits"});
  if ((limit != nullptr ? text_at(*limit) : "") !=
      text_at(current, {"OnDemandThroughput", "MaxReadRequestUnits"})) {
    overrides["OnDemandThroughputOverride"]["MaxReadRequestUnits"] =
        limit != nullptr ? *limit : Json(-1);
  }
  return overrides;
}

Json replica_overrides(const Json& current, const Json& wanted) {
  Json overrides = read_overrides(current, wanted);
  const std::string table_class = wanted.value("TableClass", "STANDARD");
  if (table_class != current.value("TableClass", "STANDARD"))
    overrides["TableClassOverride"] = table_class;
  const std::string key = text_at(wanted, {"SSESpecification", "KMSMasterKeyId"});
  if (!text_at(current, {"SSESpecification", "KMSMasterKeyId"}).ends_with(key))
    overrides["KMSMasterKeyId"] = key;

  for (const Json& index : list_in(wanted, "GlobalSecondaryIndexes")) {
    for (const Json& same : list_in(current, "GlobalSecondaryIndexes")) {
      Json reads = same["IndexName"] == index["IndexName"] ? read_overrides(same, index) : Json();
      if (reads.is_null()) continue;
      reads["IndexName"] = index["IndexName"];
      overrides["GlobalSecondaryIndexes"].push_back(reads);
    }
  }
  return overrides;
}

}  // namespace

bool must_start_over(const Replicas& current, const Replicas& wanted) {
  if (!current.is_strong && !wanted.is_strong) return false;
  return current.is_strong != wanted.is_strong || current.witness != wanted.witness ||
         !regions_beyond(current, wanted).empty() || !regions_beyond(wanted, current).empty();
}

std::vector<Step> steps_to_remove_replicas(const std::string& table, const Replicas& current,
                                           const Replicas& wanted) {
  const std::vector<std::string> regions =
      regions_beyond(current, must_start_over(current, wanted) ? Replicas() : wanted);
  return steps_for_regions(table, "Delete", regions, current);
}

std::vector<Step> steps_to_add_replicas(const TableSettings& table, const Replicas& current,
                                        const Replicas& wanted) {
  std::vector<Step> steps = steps_for_regions(text_at(table.request, {"TableName"}), "Create",
                                              regions_beyond(wanted, current), wanted);
  if (steps.empty()) return steps;
  // Only a table on demand, or one that scales, can be given a replica, and Freshet does not scale.
  const TableSettings on_demand = on_demand_version_of(table);
  for (Step& step : steps_to_change_capacity(table, on_demand))
    steps.insert(steps.begin(), std::move(step));
  std::ranges::move(steps_to_change_capacity(on_demand, table), std::back_inserter(steps));
  return steps;
}

LiveTable new_replica(const TableSettings& source, const TableArn& arn) {
  LiveTable replica{.arn = arn.text(), .settings = source.for_new_replica()};
  // A key belongs to one region, so any that is wanted must be set as an override.
  replica.settings.request.erase("SSESpecification");
  return replica;
}

std::vector<Step> steps_to_update_replica(const std::string& region, const LiveTable& current,
                                          const TableSettings& wanted) {
  std::vector<Step> steps = steps_to_update_locally(current, wanted);
  if (Json overrides = replica_overrides(current.settings.request, wanted.request);
      !overrides.is_null()) {
    overrides["RegionName"] = region;
    Json request = {{"TableName", wanted.request["TableName"]}};
    request["ReplicaUpdates"][0]["Update"] = overrides;
    steps.push_back({"UpdateTable", request, "change the overrides"});
  }
  for (Step& step : steps) {
    step.region = region;
    step.purpose += " in " + region;
  }
  return steps;
}

}  // namespace freshet::project
