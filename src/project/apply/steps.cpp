#include "project/apply/steps.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "client/seed/seeds.hpp"
#include "model/seeding_tag.hpp"
#include "project/apply/shapes.hpp"

namespace freshet::project {
namespace {

using client::find_at;
using client::Json;
using client::list_in;
using client::text_at;

struct IndexKind {
  const char* list;
  const char* updates;
};

constexpr auto changeable_indexes = std::to_array<IndexKind>({
    {"GlobalSecondaryIndexes", "GlobalSecondaryIndexUpdates"},
    {"VectorIndexes", "VectorIndexUpdates"},
});

// Null unless the table has an index of that name and shape.
const Json* same_index(const Json& table, const char* list, const Json& index) {
  for (const Json& candidate : list_in(table, list)) {
    if (index_shape(candidate) == index_shape(index)) return &candidate;
  }
  return nullptr;
}

// The members of an update that give a table or an index the wanted throughput. Null if it has it.
Json capacity_change(const Json& current, const Json& wanted, bool on_demand) {
  const auto differs = [&](const char* group, const char* name) {
    const Json* amount = find_at(wanted, {group, name});
    return amount != nullptr && text_at(*amount) != text_at(current, {group, name});
  };
  Json change;
  if (differs("ProvisionedThroughput", "ReadCapacityUnits") ||
      differs("ProvisionedThroughput", "WriteCapacityUnits")) {
    change["ProvisionedThroughput"] = wanted["ProvisionedThroughput"];
  }
  for (const char* name : {"ReadUnitsPerSecond", "WriteUnitsPerSecond"}) {
    if (differs("WarmThroughput", name)) change["WarmThroughput"] = wanted["WarmThroughput"];
  }
  for (const char* name : {"MaxReadRequestUnits", "MaxWriteRequestUnits"}) {
    // -1 means no limit.
    const auto limit_of = [&](const Json& holder) {
      const Json* limit = find_at(holder, {"OnDemandThroughput", name});
      return limit != nullptr ? limit->get<std::int64_t>() : -1;
    };
    if (on_demand && limit_of(current) != limit_of(wanted)) {
      change["OnDemandThroughput"][name] = limit_of(wanted);
    }
  }
  return change;
}

class Planner {
 public:
  Planner(const TableSettings& current, const TableSettings& wanted)
      : current_(current), wanted_(wanted), have_(current.request), want_(wanted.request) {}

  std::vector<Step> steps() && { return std::move(steps_); }

  void create_table() { steps_.push_back({"CreateTable", want_, "create it"}); }
  void delete_table() { call("DeleteTable", Json::object(), "delete it"); }

  void delete_indexes() {
    for (const auto& [list, updates] : changeable_indexes) {
      for (const Json& index : list_in(have_, list)) {
        if (same_index(want_, list, index)) continue;
        Json change;
        change[updates][0]["Delete"]["IndexName"] = index["IndexName"];
        call("UpdateTable", change, "delete the index " + text_at(index, {"IndexName"}));
      }
    }
  }

  void add_indexes() {
    for (const auto& [list, updates] : changeable_indexes) {
      for (const Json& index : list_in(want_, list)) {
        if (same_index(have_, list, index)) continue;
        Json change = {{"AttributeDefinitions", want_["AttributeDefinitions"]}};
        change[updates][0]["Create"] = index;
        call("UpdateTable", change, "add the index " + text_at(index, {"IndexName"}));
      }
    }
  }

  // One call does it all, since a table that becomes provisioned needs every index's capacity.
  void change_capacity() {
    const std::string mode = text_at(want_, {"BillingMode"});
    const bool on_demand = mode == "PAY_PER_REQUEST";
    Json change = capacity_change(have_, want_, on_demand);
    for (const Json& index : list_in(want_, "GlobalSecondaryIndexes")) {
      const Json* kept = same_index(have_, "GlobalSecondaryIndexes", index);
      if (kept == nullptr) continue;
      Json update = capacity_change(*kept, index, on_demand);
      if (update.is_null()) continue;
      update["IndexName"] = index["IndexName"];
      change["GlobalSecondaryIndexUpdates"].push_back({{"Update", update}});
    }
    if (differs({"BillingMode"})) {
      change["BillingMode"] = mode;
      call("UpdateTable", change, "bill it as " + mode);
    } else if (!change.is_null()) {
      call("UpdateTable", change, "change the throughput");
    }
  }

  void change_stream() {
    if (!differs({"StreamSpecification", "StreamViewType"})) return;
    if (have_.contains("StreamSpecification")) {
      call("UpdateTable", {{"StreamSpecification", {{"StreamEnabled", false}}}}, "end the stream");
    }
    if (const Json* stream = find_at(want_, {"StreamSpecification"})) {
      call("UpdateTable", {{"StreamSpecification", *stream}},
           "start a stream of " + text_at(*stream, {"StreamViewType"}));
    }
  }

  void change_encryption() {
    // A key that was given as an id or an alias is described by its ARN.
    const std::string key = text_at(want_, {"SSESpecification", "KMSMasterKeyId"});
    const std::string arn = text_at(have_, {"SSESpecification", "KMSMasterKeyId"});
    const bool is_same_key = key.empty() ? arn.empty() : arn.ends_with(key);
    if (is_same_key && !differs({"SSESpecification", "Enabled"})) return;
    const Json off = {{"Enabled", false}};
    call("UpdateTable", {{"SSESpecification", want_.value("SSESpecification", off)}},
         "change the encryption");
  }

  void change_class() {
    const std::string wanted = want_.value("TableClass", "STANDARD");
    if (wanted == have_.value("TableClass", "STANDARD")) return;
    call("UpdateTable", {{"TableClass", wanted}}, "move it to the class " + wanted);
  }

  void change_protection() {
    if (!differs({"DeletionProtectionEnabled"})) return;
    const bool protects = want_.contains("DeletionProtectionEnabled");
    call("UpdateTable", {{"DeletionProtectionEnabled", protects}},
         fmt::format("turn deletion protection {}", protects ? "on" : "off"));
  }

  void change_tags(const std::string& arn) {
    const auto tags_of = [](const Json& table) {
      std::map<std::string, std::string> tags = by_name(list_in(table, "Tags"), "Key", "Value");
      tags.erase(std::string(seeding_tag));
      return tags;
    };
    std::map<std::string, std::string> left = tags_of(have_);
    Json changed = Json::array();
    std::vector<std::string> keys;
    for (const auto& [key, value] : tags_of(want_)) {
      const auto old = left.extract(key);
      if (old && old.mapped() == value) continue;
      changed.push_back({{"Key", key}, {"Value", value}});
      keys.push_back(key);
    }
    for (const auto& tag : left) {
      steps_.push_back({"UntagResource",
                        {{"ResourceArn", arn}, {"TagKeys", Json::array({tag.first})}},
                        "remove the tag " + tag.first});
    }
    if (keys.empty()) return;
    steps_.push_back({"TagResource",
                      {{"ResourceArn", arn}, {"Tags", changed}},
                      fmt::format("tag it with {}", fmt::join(keys, " and "))});
  }

  void change_policy(const std::string& arn) {
    if (!differs({"ResourcePolicy"})) return;
    if (const Json* policy = find_at(want_, {"ResourcePolicy"})) {
      steps_.push_back(
          {"PutResourcePolicy", {{"ResourceArn", arn}, {"Policy", *policy}}, "set the policy"});
    } else {
      steps_.push_back({"DeleteResourcePolicy", {{"ResourceArn", arn}}, "remove the policy"});
    }
  }

  void change_expiry() {
    if (current_.expiry_attribute == wanted_.expiry_attribute) return;
    const auto turn = [&](const std::optional<std::string>& attribute, bool on) {
      if (!attribute) return;
      call("UpdateTimeToLive",
           {{"TimeToLiveSpecification", {{"AttributeName", *attribute}, {"Enabled", on}}}},
           fmt::format("turn TTL {} for {}", on ? "on" : "off", *attribute));
    };
    turn(current_.expiry_attribute, false);
    turn(wanted_.expiry_attribute, true);
  }

  void change_recovery() {
    const std::optional<std::int64_t>& days = wanted_.recovery_days;
    if (days == current_.recovery_days) return;
    Json recovery = {{"PointInTimeRecoveryEnabled", days.has_value()}};
    if (days) recovery["RecoveryPeriodInDays"] = *days;
    call("UpdateContinuousBackups", {{"PointInTimeRecoverySpecification", recovery}},
         days ? fmt::format("set recovery to {} days", *days) : "turn recovery off");
  }

  void change_destination() {
    if (current_.destination == wanted_.destination) return;
    if (const auto& old = current_.destination) {
      call("DisableKinesisStreamingDestination", {{"StreamArn", old->stream_arn}},
           "stop sending to " + old->stream_arn);
    }
    if (const auto& next = wanted_.destination) {
      Json request = {{"StreamArn", next->stream_arn}};
      if (!next->precision.empty()) {
        request["EnableKinesisStreamingConfiguration"]["ApproximateCreationDateTimePrecision"] =
            next->precision;
      }
      call("EnableKinesisStreamingDestination", request, "send changes to " + next->stream_arn);
    }
  }

 private:
  bool differs(client::JsonPath path) const { return text_at(have_, path) != text_at(want_, path); }

  void call(std::string operation, Json request, std::string purpose) {
    request["TableName"] = want_["TableName"];
    steps_.push_back({std::move(operation), std::move(request), std::move(purpose)});
  }

  const TableSettings& current_;
  const TableSettings& wanted_;
  const Json& have_;
  const Json& want_;
  std::vector<Step> steps_;
};

}  // namespace

std::vector<Step> steps_to_create(const TableSettings& wanted) {
  const TableSettings nothing;
  Planner plan(nothing, wanted);
  plan.create_table();
  plan.change_expiry();
  plan.change_recovery();
  plan.change_destination();
  return std::move(plan).steps();
}

std::vector<Step> steps_to_replace(const TableSettings& current, const TableSettings& wanted) {
  Planner plan(current, wanted);
  if (current.request.contains("DeletionProtectionEnabled")) plan.change_protection();
  plan.delete_table();
  std::vector<Step> steps = std::move(plan).steps();
  std::ranges::move(steps_to_create(wanted), std::back_inserter(steps));
  return steps;
}

std::vector<Step> steps_to_update(const LiveTable& current, const TableSettings& wanted) {
  Planner plan(current.settings, wanted);
  plan.delete_indexes();
  plan.change_capacity();
  plan.add_indexes();
  // Some tags shape a new stream, so they come before it.
  plan.change_tags(current.arn);
  plan.change_stream();
  plan.change_encryption();
  plan.change_class();
  plan.change_protection();
  plan.change_policy(current.arn);
  plan.change_expiry();
  plan.change_recovery();
  plan.change_destination();
  return std::move(plan).steps();
}

std::vector<Step> steps_to_update_locally(const LiveTable& current, const TableSettings& wanted) {
  Planner plan(current.settings, wanted);
  plan.change_tags(current.arn);
  plan.change_protection();
  plan.change_policy(current.arn);
  plan.change_recovery();
  plan.change_destination();
  return std::move(plan).steps();
}

std::vector<Step> steps_to_change_capacity(const TableSettings& current,
                                           const TableSettings& wanted) {
  Planner plan(current, wanted);
  plan.change_capacity();
  return std::move(plan).steps();
}

}  // namespace freshet::project
