#pragma once

#include "base/json_writer.hpp"
#include "engine/schema/description.hpp"
#include "engine/schema/table_request.hpp"

namespace freshet::api {

inline constexpr auto table_statuses = enum_names<engine::Status>({
    {engine::Status::Creating, "CREATING"},
    {engine::Status::Active, "ACTIVE"},
    {engine::Status::Updating, "UPDATING"},
    {engine::Status::Deleting, "DELETING"},
});

inline constexpr auto key_roles = enum_names<engine::KeyRole>({
    {engine::KeyRole::Partition, "HASH"},
    {engine::KeyRole::Sort, "RANGE"},
});

// The member of a table that lists the indexes of each kind, in the order in which AWS lists
// their broken constraints.
inline constexpr auto index_lists = enum_names<engine::IndexKind>({
    {engine::IndexKind::Global, "GlobalSecondaryIndexes"},
    {engine::IndexKind::Local, "LocalSecondaryIndexes"},
    {engine::IndexKind::Vector, "VectorIndexes"},
});

// The member KeySchema.
void write_key_schema(JsonWriter& out, const KeySchema& key);

// An index's name, its key or vector, and its projection.
void write_index_definition(JsonWriter& out, const engine::IndexSpec& index);
// The member OnDemandThroughput, if there is a limit.
void write_on_demand_limit(JsonWriter& out, const engine::Capacity& capacity);
void write_stream_specification(JsonWriter& out, std::string_view name,
                                engine::StreamViewType view);
// The member SSEDescription, if the table has a key.
void write_encryption(JsonWriter& out, const engine::TableSpec& spec, const Namespace& owner,
                      const TableId& table);

// A TableDescription, as the member `name`.
void write_table(JsonWriter& out, std::string_view name, const engine::TableDescription& table);

// DeleteTable's answer, which leaves out the table's keys, indexes and time of creation.
void write_deleted_table(JsonWriter& out, const engine::TableDescription& table);

}  // namespace freshet::api
