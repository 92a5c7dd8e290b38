#include "client/copy/table_definition.hpp"

#include <set>
#include <vector>

#include "client/sdk/json_path.hpp"

namespace freshet::client {
namespace {

void copy_members(JsonView from, std::initializer_list<std::string_view> names, JsonWriter& out) {
  for (const std::string_view name : names) {
    if (const auto member = from.find(name)) out.key(name).copy(*member);
  }
}

// Not every server gives a BillingModeSummary, but only an on-demand table has no capacity.
bool is_on_demand(JsonView table) {
  const auto reads = find_at(table, {"ProvisionedThroughput", "ReadCapacityUnits"});
  return text_at(table, {"BillingModeSummary", "BillingMode"}) == "PAY_PER_REQUEST" || !reads ||
         reads->real() == 0.0;
}

void write_capacity(JsonView owner, bool on_demand, JsonWriter& out) {
  if (on_demand) {
    copy_members(owner, {"OnDemandThroughput"}, out);
  } else {
    out.object("ProvisionedThroughput", [&] {
      copy_members(require_at(owner, {"ProvisionedThroughput"}),
                   {"ReadCapacityUnits", "WriteCapacityUnits"}, out);
    });
  }
}

std::vector<JsonView> lasting_indexes(JsonView table, std::string_view kind) {
  std::vector<JsonView> indexes;
  if (const auto listed = table.find(kind)) {
    for (const JsonView index : *listed) {
      if (text_at(index, {"IndexStatus"}) != "DELETING") indexes.push_back(index);
    }
  }
  return indexes;
}

}  // namespace

void write_table_definition(JsonView table, JsonWriter& out) {
  std::set<std::string_view> key_attributes;
  const auto write_keys = [&](JsonView owner) {
    copy_members(owner, {"KeySchema"}, out);
    for (const JsonView key : require_at(owner, {"KeySchema"})) {
      key_attributes.insert(text_at(key, {"AttributeName"}));
    }
  };
  const bool on_demand = is_on_demand(table);

  copy_members(table, {"TableName"}, out);
  write_keys(table);
  out.string("BillingMode", on_demand ? "PAY_PER_REQUEST" : "PROVISIONED");
  write_capacity(table, on_demand, out);
  if (const auto summary = table.find("TableClassSummary"))
    copy_members(*summary, {"TableClass"}, out);

  for (const std::string_view kind : {"GlobalSecondaryIndexes", "LocalSecondaryIndexes"}) {
    const std::vector<JsonView> indexes = lasting_indexes(table, kind);
    if (indexes.empty()) continue;
    out.array(kind, [&] {
      for (const JsonView index : indexes) {
        out.object([&] {
          copy_members(index, {"IndexName", "Projection"}, out);
          write_keys(index);
          if (kind.starts_with("Global")) write_capacity(index, on_demand, out);
        });
      }
    });
  }

  // CreateTable refuses a definition that no key uses, and a deleted index can leave one behind.
  out.array("AttributeDefinitions", [&] {
    for (const JsonView definition : require_at(table, {"AttributeDefinitions"})) {
      if (key_attributes.contains(text_at(definition, {"AttributeName"}))) out.copy(definition);
    }
  });
}

}  // namespace freshet::client
