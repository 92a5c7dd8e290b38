#include "api/tables/table_fields.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "api/protocol/names.hpp"
#include "api/tables/table_json.hpp"
#include "model/error.hpp"
#include "model/wording/tables.hpp"
#include "model/wording/vectors.hpp"

namespace freshet::api {
namespace {

using namespace engine;

enum class TableClass { Standard, InfrequentAccess };

constexpr std::size_t max_policy_bytes = std::size_t{20} << 10;

constexpr auto key_types = enum_names<ValueType>({
    {ValueType::Binary, "B"},
    {ValueType::Number, "N"},
    {ValueType::String, "S"},
});
constexpr auto encryption_types = enum_names<EncryptionType>({
    {EncryptionType::Aes256, "AES256"},
    {EncryptionType::Kms, "KMS"},
});
constexpr auto table_classes = enum_names<TableClass>({
    {TableClass::Standard, "STANDARD"},
    {TableClass::InfrequentAccess, "STANDARD_INFREQUENT_ACCESS"},
});

std::vector<Fields> objects_if_any(const Fields& in, std::string_view member) {
  return in.optional_objects(member).value_or(std::vector<Fields>());
}

std::string read_attribute_name(const Fields& in) {
  return std::string(in.string("AttributeName", attribute_name_length));
}

std::vector<KeyElement> read_key(const Fields& in, std::int64_t max_elements) {
  std::vector<KeyElement> key;
  for (const Fields& element :
       in.objects("KeySchema", {.min = 1, .max = max_elements}, "KeySchemaElement")) {
    key.push_back({read_attribute_name(element), element.choice("KeyType", key_roles)});
  }
  return key;
}

// The names of a restore's members end in `suffix`.
CapacityRequest read_capacity(const Fields& in, const std::string& suffix = "") {
  CapacityRequest capacity;
  if (const auto units = in.optional_object("ProvisionedThroughput" + suffix)) {
    const std::int64_t write = units->integer("WriteCapacityUnits", {.min = 1});
    capacity.provisioned = {units->integer("ReadCapacityUnits", {.min = 1}), write};
  }
  if (const auto units = in.optional_object("OnDemandThroughput" + suffix)) {
    capacity.on_demand_limit = {units->optional_integer("MaxReadRequestUnits"),
                                units->optional_integer("MaxWriteRequestUnits")};
  }
  if (const auto units = in.optional_object("WarmThroughput" + suffix)) {
    capacity.warm = {units->optional_integer("ReadUnitsPerSecond", {.min = 1}),
                     units->optional_integer("WriteUnitsPerSecond", {.min = 1})};
  }
  return capacity;
}

VectorRequest read_vector(const Fields& in) {
  VectorRequest vector{.attribute = read_attribute_name(in.object("VectorAttribute"))};
  vector.dimensions = in.integer("Dimensions", {.min = 1});
  vector.distance = in.choice("DistanceFunction", distance_functions);
  if (const auto schema = in.optional_objects("SearchSchema", {.min = 1}, "SearchSchemaElement")) {
    for (const Fields& element : *schema) {
      vector.search_schema.push_back(
          {read_attribute_name(element), element.choice("SearchSchemaElementType", search_roles)});
    }
  }
  return vector;
}

IndexRequest read_index(const Fields& in, IndexKind kind) {
  IndexRequest index{.name = plain_name(in, "IndexName"), .kind = kind};
  if (kind == IndexKind::Vector) {
    index.vector = read_vector(in);
  } else {
    index.key = read_key(in, kind == IndexKind::Local ? 2 : 8);
  }
  const Fields projection = in.object("Projection");
  index.projection = projection.optional_choice("ProjectionType", projection_types);
  if (const auto names = projection.optional_strings("NonKeyAttributes", {.min = 1, .max = 20},
                                                     attribute_name_length)) {
    index.included.assign(names->begin(), names->end());
  }
  if (kind == IndexKind::Global) index.capacity = read_capacity(in);
  return index;
}

std::optional<EncryptionRequest> read_encryption(const Fields& in, std::string_view member) {
  const std::optional<Fields> encryption = in.optional_object(member);
  if (!encryption) return std::nullopt;
  return EncryptionRequest{
      encryption->optional_boolean("Enabled"),
      encryption->optional_choice("SSEType", encryption_types),
      std::optional<std::string>(encryption->optional_string("KMSMasterKeyId", {.max = 2048}))};
}

TableSettings read_settings(const Fields& in) {
  TableSettings settings;
  for (const Fields& attribute : objects_if_any(in, "AttributeDefinitions")) {
    settings.attribute_definitions.push_back(
        {read_attribute_name(attribute), attribute.choice("AttributeType", key_types)});
  }
  settings.billing = in.optional_choice("BillingMode", billing_modes);
  settings.capacity = read_capacity(in);
  if (const auto stream = in.optional_object("StreamSpecification")) {
    settings.stream = {stream->boolean("StreamEnabled"),
                       stream->optional_choice("StreamViewType", stream_view_types)};
  }
  settings.encryption = read_encryption(in, "SSESpecification");
  settings.table_class = read_table_class(in, "TableClass");
  settings.deletion_protection = in.optional_boolean("DeletionProtectionEnabled");
  return settings;
}

void read_index_update(const Fields& in, TableChange& change) {
  if (!in.has("Create") && !in.has("Update") && !in.has("Delete")) {
    throw wording::empty_index_update();
  }
  if (const auto index = in.optional_object("Create")) {
    change.created_indexes.push_back(read_index(*index, IndexKind::Global));
  }
  if (const auto index = in.optional_object("Update")) {
    change.updated_indexes.push_back({plain_name(*index, "IndexName"), read_capacity(*index)});
  }
  if (const auto index = in.optional_object("Delete")) {
    change.deleted_indexes.push_back(plain_name(*index, "IndexName"));
  }
}

void read_vector_index_update(const Fields& in, TableChange& change) {
  const auto created = in.optional_object("Create");
  const auto deleted = in.optional_object("Delete");
  if (created) change.created_indexes.push_back(read_index(*created, IndexKind::Vector));
  if (deleted) change.deleted_vector_indexes.push_back(plain_name(*deleted, "IndexName"));
  if (created && deleted) throw wording::vectors::two_actions();
  if (!created && !deleted) throw wording::vectors::no_action();
}

void refuse_other_accounts_replicas(const Fields& in) {
  for (const std::string_view member :
       {"GlobalTableSourceArn", "GlobalTableSettingsReplicationMode"}) {
    if (!in.has(member)) continue;
    throw validation_error(fmt::format(
        "Freshet's global tables have no replicas in other accounts, so it refuses {}", member));
  }
}

bool is_json_object(std::string_view text) {
  try {
    const JsonDocument document(text);
    return document.root().is(JsonKind::Object);
  } catch (const JsonError&) {
    return false;
  }
}

}  // namespace

NewTable read_new_table(const Fields& in) {
  refuse_other_accounts_replicas(in);
  in.require("AttributeDefinitions");
  NewTable table{.key = read_key(in, 2), .settings = read_settings(in)};
  for (const auto& [kind, member] : index_lists.entries) {
    const auto indexes = in.optional_objects(member);
    if (!indexes) continue;
    if (indexes->empty()) throw wording::empty_index_list(member);
    for (const Fields& index : *indexes) table.indexes.push_back(read_index(index, kind));
  }
  // Past the constraints, the rules look at local indexes first.
  const auto local =
      std::ranges::equal_range(table.indexes, IndexKind::Local, {}, &IndexRequest::kind);
  std::rotate(table.indexes.begin(), local.begin(), local.end());
  return table;
}

TableChange read_table_change(const Fields& in) {
  refuse_other_accounts_replicas(in);
  TableChange change{.settings = read_settings(in)};
  for (const Fields& update : objects_if_any(in, "GlobalSecondaryIndexUpdates")) {
    read_index_update(update, change);
  }
  for (const Fields& update : objects_if_any(in, "VectorIndexUpdates")) {
    read_vector_index_update(update, change);
  }
  return change;
}

RestoreOverrides read_restore_overrides(const Fields& in) {
  constexpr auto index_overrides = enum_names<IndexKind>({
      {IndexKind::Global, "GlobalSecondaryIndexOverride"},
      {IndexKind::Local, "LocalSecondaryIndexOverride"},
      {IndexKind::Vector, "VectorIndexOverride"},
  });
  RestoreOverrides overrides;
  overrides.settings.billing = in.optional_choice("BillingModeOverride", billing_modes);
  overrides.settings.capacity = read_capacity(in, "Override");
  overrides.settings.encryption = read_encryption(in, "SSESpecificationOverride");
  for (const auto& [kind, member] : index_overrides.entries) {
    const auto indexes = in.optional_objects(member);
    if (!indexes) continue;
    std::vector<IndexRequest>& kept = overrides.indexes[kind];
    for (const Fields& index : *indexes) kept.push_back(read_index(index, kind));
  }
  return overrides;
}

std::optional<std::string> read_table_class(const Fields& in, std::string_view member) {
  const std::optional<TableClass> chosen = in.optional_choice(member, table_classes);
  return chosen ? std::optional<std::string>(table_classes.name_of(*chosen)) : std::nullopt;
}

Tags read_tags(const Fields& in) {
  Tags tags;
  for (const Fields& tag : objects_if_any(in, "Tags")) {
    const std::string_view key = tag.string("Key", tag_key_length);
    if (!tags.emplace(key, tag.string("Value", {.max = 256})).second) {
      throw wording::repeated_tag_key(key);
    }
  }
  return tags;
}

std::optional<std::string> read_policy(const Fields& in, std::string_view member) {
  const std::optional<std::string_view> policy = in.optional_string(member);
  if (policy && (policy->size() > max_policy_bytes || !is_json_object(*policy))) {
    throw wording::bad_policy(max_policy_bytes);
  }
  return std::optional<std::string>(policy);
}

}  // namespace freshet::api
