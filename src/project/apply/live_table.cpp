#include "project/apply/live_table.hpp"

#include <algorithm>
#include <chrono>

#include "client/copy/table_definition.hpp"
#include "client/waiting.hpp"

namespace freshet::project {
namespace {

using client::find_at;
using client::Json;
using client::list_in;
using client::text_at;

bool is_settled(const Json& table) {
  const auto is_active = [](const Json& index) {
    return text_at(index, {"IndexStatus"}) == "ACTIVE";
  };
  return text_at(table, {"TableStatus"}) == "ACTIVE" &&
         std::ranges::all_of(list_in(table, "GlobalSecondaryIndexes"), is_active) &&
         std::ranges::all_of(list_in(table, "VectorIndexes"), is_active);
}

void copy_warm_throughput(const Json& from, Json& to) {
  for (const char* name : {"ReadUnitsPerSecond", "WriteUnitsPerSecond"}) {
    if (const Json* units = find_at(from, {"WarmThroughput", name})) {
      to["WarmThroughput"][name] = *units;
    }
  }
}

Json request_that_makes(const Json& table) {
  Json request = client::table_definition(table);
  copy_warm_throughput(table, request);
  const Json& indexes = list_in(table, "GlobalSecondaryIndexes");
  for (std::size_t i = 0; i < indexes.size(); ++i) {
    copy_warm_throughput(indexes[i], request["GlobalSecondaryIndexes"][i]);
  }
  if (text_at(table, {"StreamSpecification", "StreamEnabled"}) == "true") {
    request["StreamSpecification"] = table["StreamSpecification"];
  }
  if (text_at(table, {"DeletionProtectionEnabled"}) == "true") {
    request["DeletionProtectionEnabled"] = true;
  }
  if (const Json* key = find_at(table, {"SSEDescription", "KMSMasterKeyArn"})) {
    request["SSESpecification"] = {{"Enabled", true}, {"SSEType", "KMS"}};
    // Freshet names the key that nobody chose after the table.
    if (!text_at(*key).ends_with(text_at(table, {"TableId"}))) {
      request["SSESpecification"]["KMSMasterKeyId"] = *key;
    }
  }
  return request;
}

void read_tags_and_policy(client::ApiClient& api, LiveTable& live) {
  const Json resource = {{"ResourceArn", live.arn}};
  const Json tags = api.call("ListTagsOfResource", resource);
  for (const Json& tag : list_in(tags, "Tags")) live.settings.request["Tags"].push_back(tag);
  try {
    const std::string policy = text_at(api.call("GetResourcePolicy", resource), {"Policy"});
    live.settings.request["ResourcePolicy"] = policy;
  } catch (const client::CallError& error) {
    if (!error.is(ErrorCode::PolicyNotFound)) throw;
  }
}

Replicas replicas_of(const Json& table) {
  Replicas replicas{.is_strong = text_at(table, {"MultiRegionConsistency"}) == "STRONG"};
  for (const Json& replica : list_in(table, "Replicas"))
    replicas.by_region[text_at(replica, {"RegionName"})];
  for (const Json& witness : list_in(table, "GlobalTableWitnesses"))
    replicas.witness = text_at(witness, {"RegionName"});
  return replicas;
}

}  // namespace

std::optional<Destination> settled_destination(client::ApiClient& api, const std::string& name,
                                               const std::stop_token& stop) {
  for (;; client::pause(std::chrono::milliseconds(20), stop)) {
    const Json answer = api.call("DescribeKinesisStreamingDestination", {{"TableName", name}});
    bool is_changing = false;
    for (const Json& listed : list_in(answer, "KinesisDataStreamDestinations")) {
      const std::string status = text_at(listed, {"DestinationStatus"});
      is_changing |= status.ends_with("ING");
      if (status != "ACTIVE") continue;
      return Destination{text_at(listed, {"StreamArn"}),
                         text_at(listed, {"ApproximateCreationDateTimePrecision"})};
    }
    if (!is_changing) return std::nullopt;
  }
}

std::optional<Json> settled_table(client::ApiClient& api, const std::string& name,
                                  const std::stop_token& stop) {
  for (;; client::pause(std::chrono::milliseconds(20), stop)) {
    const std::optional<Json> answer = api.describe_table(name);
    if (!answer) return std::nullopt;
    const Json& table = client::require_at(*answer, {"Table"});
    if (is_settled(table)) return std::make_optional(table);
  }
}

std::optional<LiveTable> read_live_table(client::ApiClient& api, const std::string& name,
                                         const std::stop_token& stop) {
  const std::optional<Json> table = settled_table(api, name, stop);
  if (!table) return std::nullopt;
  LiveTable live{.arn = text_at(*table, {"TableArn"})};
  live.settings.request = request_that_makes(*table);
  live.settings.destination = settled_destination(api, name, stop);
  live.replicas = replicas_of(*table);
  read_tags_and_policy(api, live);

  const Json named = {{"TableName", name}};
  const Json expiry = api.call("DescribeTimeToLive", named);
  if (const Json* attribute = find_at(expiry, {"TimeToLiveDescription", "AttributeName"})) {
    live.settings.expiry_attribute = text_at(*attribute);
  }
  const Json backups = api.call("DescribeContinuousBackups", named);
  if (const Json* days =
          find_at(backups, {"ContinuousBackupsDescription", "PointInTimeRecoveryDescription",
                            "RecoveryPeriodInDays"})) {
    live.settings.recovery_days = days->get<std::int64_t>();
  }
  return live;
}

}  // namespace freshet::project
