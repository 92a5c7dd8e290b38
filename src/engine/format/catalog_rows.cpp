#include "engine/format/catalog_rows.hpp"

#include <type_traits>

#include <nlohmann/json.hpp>

#include "storage/errors.hpp"

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& maybe) {
    if (maybe) out = *maybe;
  }
  static void from_json(const json& in, std::optional<T>& maybe) {
    if (!in.is_null()) maybe = in.get<T>();
  }
};

template <>
struct nlohmann::adl_serializer<freshet::Instant> {
  static void to_json(json& out, freshet::Instant instant) { out = freshet::micros_of(instant); }
  static void from_json(const json& in, freshet::Instant& instant) {
    instant = freshet::instant_at(in.get<std::int64_t>());
  }
};

// An enum is stored by its name. Unlike nlohmann's own macro, this refuses a name that is unknown.
#define STORED_BY_NAME(Enum, names)                                         \
  void to_json(json& out, Enum value) { out = (names).name_of(value); }     \
  void from_json(const json& in, std::add_lvalue_reference_t<Enum> value) { \
    value = (names).find(in.get<std::string>()).value();                    \
  }

// The members' names below are the stored format. A member that a row lacks takes its default, so
// members can be added, but never renamed.
namespace freshet {

using nlohmann::json;

template <class Tag>
void to_json(json& out, const Id<Tag>& id) {
  out = id.text();
}
template <class Tag>
void from_json(const json& in, Id<Tag>& id) {
  id = Id<Tag>(in.get<std::string>());
}

STORED_BY_NAME(ValueType, value_types)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Namespace, account, region)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(TableArn, owner, table)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(KeyAttribute, name, type)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(KeySchema, attributes, partition_count)

}  // namespace freshet

namespace freshet::engine {

void to_json(json& out, Position position) { out = position.micros; }
void from_json(const json& in, Position& position) { in.get_to(position.micros); }

STORED_BY_NAME(StreamViewType, stream_view_types)
STORED_BY_NAME(ProjectionType, projection_types)
STORED_BY_NAME(BillingMode, billing_modes)
STORED_BY_NAME(ShardIdForm, shard_id_forms)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Throughput, read, write)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Capacity, provisioned, on_demand_limit, warm,
                                                last_increase, last_decrease, decreases_that_day)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(IndexSpec, name, local, key, projection, included,
                                                capacity)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(InertSettings, on_demand_since, table_class,
                                                kms_key, recovery_since, recovery_days,
                                                resource_policy)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(TableSpec, key, attribute_definitions, indexes,
                                                billing, capacity, stream, expiry_attribute,
                                                deletion_protection, tags, inert)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Table, id, arn, version, spec, created_at,
                                                creating_until, updating_until, deleted,
                                                latest_stream, index_ids, expiry_index, last_index)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Name, table, free_at)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Stream, table_name, label, table, key, view,
                                                shard_ids, created_at, enabled, changing_until)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Shard, id, number, stream, parent, start, trimmed,
                                                end, opened_at, closed_at, idle_ancestors)

#undef STORED_BY_NAME

template <class Row>
Bytes encode(const Row& row) {
  return json(row).dump(-1, ' ', false, json::error_handler_t::replace);
}

template <class Row>
Row decode(std::string_view text) try {
  Row row = json::parse(text).get<Row>();
  if constexpr (std::is_same_v<Row, Table>) row.settings = read_tag_settings(row.spec.tags);
  return row;
} catch (const std::exception&) {
  // A stored row that cannot be parsed is the database's fault, never the client's.
  throw storage::Error("a row of the catalog is damaged");
}

template Bytes encode(const Table&);
template Bytes encode(const Name&);
template Bytes encode(const Stream&);
template Bytes encode(const Shard&);
template Table decode(std::string_view);
template Name decode(std::string_view);
template Stream decode(std::string_view);
template Shard decode(std::string_view);

}  // namespace freshet::engine
