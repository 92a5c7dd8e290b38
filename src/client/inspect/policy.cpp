#include "client/inspect/policy.hpp"

#include <map>
#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace freshet::client {
namespace {

using Names = std::set<std::string>;

// In AWS's service authorization reference, these actions take no resource.
bool is_account_wide(std::string_view action) {
  return action == "DescribeEndpoints" || action == "DescribeLimits" ||
         (action.starts_with("List") && action != "ListTagsOfResource");
}

bool is_kinesis(std::string_view action) { return action.starts_with("kinesis:"); }

bool is_on_stream(std::string_view action) {
  return action == "DescribeStream" || action == "GetShardIterator" || action == "GetRecords";
}

// What follows a table's ARN in the resources that the action needs.
std::vector<std::string> suffixes_for(std::string_view action, const std::string& index) {
  if (is_on_stream(action)) return {"/stream/*"};
  if (action == "DescribeBackup" || action == "DeleteBackup") return {"/backup/*"};
  // The report does not tell the source of a restore from its target.
  if (action == "RestoreTableFromBackup") return {"", "/backup/*"};
  if (action == "DescribeExport") return {"/export/*"};
  if (action == "DescribeImport") return {"/import/*"};
  return {index.empty() ? "" : "/index/" + index};
}

// Empty if the call named no table, though it needs one. No policy could have made it work.
Names resources_for(std::string_view action, const Json& pattern, std::string_view account) {
  // A server that is shared by all regions reports this one, which AWS does not have.
  std::string region = text_at(pattern, {"Region"});
  if (region == "ddblocal") region = "*";
  const std::string table = text_at(pattern, {"TableName"});
  if (is_kinesis(action)) {
    return {table.empty() ? "*"
                          : fmt::format("arn:aws:kinesis:{}:{}:stream/{}", region, account, table)};
  }
  if (is_account_wide(action)) return {"*"};
  const std::string owner = fmt::format("arn:aws:dynamodb:{}:{}:", region, account);
  if (action.ends_with("BulkOperation")) return {owner + "bulk-operation/*"};
  if (table.empty()) return {};
  Names resources;
  for (const std::string& suffix : suffixes_for(action, text_at(pattern, {"IndexName"}))) {
    resources.insert(fmt::format("{}table/{}{}", owner, table, suffix));
  }
  return resources;
}

}  // namespace

Json least_policy(const Json& patterns, std::string_view account) {
  std::map<std::string, Names> actions_by_resource;
  for (const Json& pattern : patterns) {
    for (const Json& name : list_in(pattern, "Actions")) {
      const std::string action = text_at(name);
      for (const std::string& resource : resources_for(action, pattern, account)) {
        actions_by_resource[resource].insert(is_kinesis(action) ? action : "dynamodb:" + action);
      }
    }
  }

  std::map<Names, Names> resources_by_actions;
  for (const auto& [resource, actions] : actions_by_resource) {
    resources_by_actions[actions].insert(resource);
  }
  Json statements = Json::array();
  for (const auto& [actions, resources] : resources_by_actions) {
    statements.push_back({{"Effect", "Allow"}, {"Action", actions}, {"Resource", resources}});
  }
  return {{"Version", "2012-10-17"}, {"Statement", std::move(statements)}};
}

}  // namespace freshet::client
