#include "api/tables/table_json.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "api/tables/replicas.hpp"
#include "engine/schema/capacity_rules.hpp"

namespace freshet::api {
namespace {

using namespace engine;

void write_capacity(JsonWriter& out, const Capacity& capacity, Status status, Instant now) {
  out.object("ProvisionedThroughput", [&] {
    if (capacity.last_increase) out.timestamp("LastIncreaseDateTime", *capacity.last_increase);
    if (capacity.last_decrease) out.timestamp("LastDecreaseDateTime", *capacity.last_decrease);
    out.integer("NumberOfDecreasesToday", decreases_today(capacity, now));
    out.integer("ReadCapacityUnits", capacity.provisioned.read);
    out.integer("WriteCapacityUnits", capacity.provisioned.write);
  });
  write_on_demand_limit(out, capacity);
  // Terraform waits for this to be ACTIVE, whether or not it was asked for.
  out.object("WarmThroughput", [&] {
    const Throughput warm = warm_throughput(capacity);
    out.integer("ReadUnitsPerSecond", warm.read);
    out.integer("WriteUnitsPerSecond", warm.write);
    out.string("Status", table_statuses.name_of(status));
  });
}

void write_projection(JsonWriter& out, const IndexSpec& index) {
  out.string("ProjectionType", projection_types.name_of(index.projection));
  if (index.included.empty()) return;
  out.array("NonKeyAttributes", [&] {
    for (const std::string& name : index.included) out.string(name);
  });
}

void write_vector_spec(JsonWriter& out, const IndexSpec& index) {
  const VectorSpec& vector = *index.vector;
  out.object("VectorAttribute", [&] { out.string("AttributeName", vector.attribute); });
  out.integer("Dimensions", static_cast<std::int64_t>(vector.dimensions));
  out.string("DistanceFunction", distance_functions.name_of(vector.distance));
  if (vector.search_schema.empty()) return;
  out.array("SearchSchema", [&] {
    for (const KeyAttribute& attribute : vector.search_schema) {
      const SearchRole role =
          index.key.contains(attribute.name) ? SearchRole::Hash : SearchRole::InlineFilter;
      out.object([&] {
        out.string("AttributeName", attribute.name);
        out.string("SearchSchemaElementType", search_roles.name_of(role));
      });
    }
  });
}

void write_index(JsonWriter& out, const TableDescription& table, std::size_t position) {
  const IndexSpec& index = table.spec.indexes[position];
  const auto& [status, usage, allocating] = table.indexes.at(position);
  write_index_definition(out, index);
  out.string("IndexArn", fmt::format("{}/index/{}", table.arn.text(), index.name));
  out.integer("IndexSizeBytes", usage.bytes);
  out.integer("ItemCount", usage.items);
  if (index.is_local()) return;
  out.string("IndexStatus", table_statuses.name_of(status));
  // AWS reports Backfilling only for an index that was added to an existing table.
  if (status == Status::Creating && table.status != Status::Creating) {
    out.boolean("Backfilling", !allocating);
  }
  if (index.is_global()) write_capacity(out, index.capacity, status, table.now);
}

void write_indexes(JsonWriter& out, const TableDescription& table, IndexKind kind) {
  const std::vector<IndexSpec>& indexes = table.spec.indexes;
  if (std::ranges::count(indexes, kind, &IndexSpec::kind) == 0) return;
  out.array(index_lists.name_of(kind), [&] {
    for (std::size_t i = 0; i < indexes.size(); ++i) {
      if (indexes[i].kind == kind) out.object([&] { write_index(out, table, i); });
    }
  });
}

void write_definitions(JsonWriter& out, const std::vector<KeyAttribute>& definitions) {
  out.array("AttributeDefinitions", [&] {
    for (const KeyAttribute& attribute : definitions) {
      out.object([&] {
        out.string("AttributeName", attribute.name);
        out.string("AttributeType", name_of(attribute.type));
      });
    }
  });
}

void write_stream(JsonWriter& out, const TableDescription& table) {
  if (table.spec.stream) write_stream_specification(out, "StreamSpecification", *table.spec.stream);
  if (table.latest_stream) {
    out.string("LatestStreamArn", table.latest_stream->text());
    out.string("LatestStreamLabel", table.latest_stream->label.text());
  }
}

// A key is given as an ARN, an alias or an id, or is left to AWS.
std::string kms_key_arn(const std::string& key, const Namespace& owner, const TableId& table) {
  if (key.starts_with("arn:")) return key;
  return fmt::format("arn:aws:kms:{}:{}:{}{}", owner.region, owner.account,
                     key.starts_with("alias/") ? "" : "key/", key.empty() ? table.text() : key);
}

void write_inert_settings(JsonWriter& out, const TableDescription& table) {
  const InertSettings& inert = table.spec.inert;
  // AWS reports the billing mode only for a table that has at some time been on demand.
  if (const auto since = inert.on_demand_since) {
    out.object("BillingModeSummary", [&] {
      out.string("BillingMode", billing_modes.name_of(table.spec.billing));
      out.timestamp("LastUpdateToPayPerRequestDateTime",
                    since == since_creation ? table.created_at : *since);
    });
  }
  if (inert.table_class) {
    out.object("TableClassSummary", [&] { out.string("TableClass", *inert.table_class); });
  }
  write_encryption(out, table.spec, table.arn.owner, table.id);
}

void write_restore_summary(JsonWriter& out, const RestoreSummary& restore) {
  out.object("RestoreSummary", [&] {
    if (restore.backup_arn) out.string("SourceBackupArn", *restore.backup_arn);
    out.string("SourceTableArn", restore.source.text());
    out.timestamp("RestoreDateTime", restore.time);
    out.boolean("RestoreInProgress", true);
  });
}

void write_state(JsonWriter& out, const TableDescription& table) {
  out.string("TableName", table.arn.table.text());
  out.string("TableArn", table.arn.text());
  out.string("TableId", table.id.text());
  out.string("TableStatus", table_statuses.name_of(table.status));
  out.integer("ItemCount", table.usage.items);
  out.integer("TableSizeBytes", table.usage.bytes);
  out.boolean("DeletionProtectionEnabled", table.spec.deletion_protection);
  write_capacity(out, table.spec.capacity, table.status, table.now);
  write_stream(out, table);
  write_inert_settings(out, table);
  if (table.restore) write_restore_summary(out, *table.restore);
  if (table.replication) write_replication(out, table);
}

}  // namespace

void write_key_schema(JsonWriter& out, const KeySchema& key) {
  out.array("KeySchema", [&] {
    for (std::size_t i = 0; i < key.attributes.size(); ++i) {
      const KeyRole role = key.is_partition(i) ? KeyRole::Partition : KeyRole::Sort;
      out.object([&] {
        out.string("AttributeName", key.attributes[i].name);
        out.string("KeyType", key_roles.name_of(role));
      });
    }
  });
}

void write_index_definition(JsonWriter& out, const IndexSpec& index) {
  out.string("IndexName", index.name);
  if (index.is_vector()) {
    write_vector_spec(out, index);
  } else {
    write_key_schema(out, index.key);
  }
  out.object("Projection", [&] { write_projection(out, index); });
}

void write_on_demand_limit(JsonWriter& out, const Capacity& capacity) {
  if (const auto& limit = capacity.on_demand_limit; limit && *limit != Throughput()) {
    out.object("OnDemandThroughput", [&] {
      if (limit->read != 0) out.integer("MaxReadRequestUnits", limit->read);
      if (limit->write != 0) out.integer("MaxWriteRequestUnits", limit->write);
    });
  }
}

void write_stream_specification(JsonWriter& out, std::string_view name, StreamViewType view) {
  out.object(name, [&] {
    out.boolean("StreamEnabled", true);
    out.string("StreamViewType", stream_view_types.name_of(view));
  });
}

void write_encryption(JsonWriter& out, const TableSpec& spec, const Namespace& owner,
                      const TableId& table) {
  if (!spec.inert.kms_key) return;
  out.object("SSEDescription", [&] {
    out.string("Status", "ENABLED");
    out.string("SSEType", "KMS");
    out.string("KMSMasterKeyArn", kms_key_arn(*spec.inert.kms_key, owner, table));
  });
}

void write_table(JsonWriter& out, std::string_view name, const TableDescription& table) {
  out.object(name, [&] {
    write_state(out, table);
    out.timestamp("CreationDateTime", table.created_at);
    write_definitions(out, table.spec.attribute_definitions);
    write_key_schema(out, table.spec.key);
    for (const auto& list : index_lists.entries) write_indexes(out, table, list.first);
  });
}

void write_deleted_table(JsonWriter& out, const TableDescription& table) {
  out.object("TableDescription", [&] { write_state(out, table); });
}

}  // namespace freshet::api
