// The operations of 2017, which AWS has retired, and those for a global table's auto scaling.

#include "api/protocol/names.hpp"
#include "api/tables/operations.hpp"
#include "api/tables/table_json.hpp"
#include "engine/engine.hpp"
#include "model/wording/replicas.hpp"

namespace freshet::api {

namespace {

engine::TableDescription global_table_named(const Fields& in, const Call& call) {
  const TableArn arn = named_table(in, call.caller());
  engine::TableDescription table = call.engine().catalog().describe_table(arn);
  if (!table.replication) throw wording::not_a_global_table(arn.table.text());
  return table;
}

void write_unscaled_replica(JsonWriter& out, const std::string& region, engine::Status status) {
  out.object([&] {
    out.string("RegionName", region);
    out.string("ReplicaStatus", table_statuses.name_of(status));
    for (const std::string_view kind : {"Read", "Write"}) {
      out.object(fmt::format("ReplicaProvisioned{}CapacityAutoScalingSettings", kind),
                 [&] { out.boolean("AutoScalingDisabled", true); });
    }
  });
}

}  // namespace

Answer create_global_table(const Fields& in, const Call&) {
  plain_name(in, "GlobalTableName");
  in.require("ReplicationGroup");
  throw wording::legacy_global_table();
}

Answer list_global_tables(const Fields&, const Call&) {
  return body_of([](JsonWriter& out) { out.raw("GlobalTables", "[]"); });
}

Answer use_legacy_global_table(const Fields& in, const Call&) {
  throw wording::legacy_global_table_not_found(plain_name(in, "GlobalTableName"));
}

Answer describe_table_replica_auto_scaling(const Fields& in, const Call& call) {
  const engine::TableDescription table = global_table_named(in, call);
  return body_of([&](JsonWriter& out) {
    out.object("TableAutoScalingDescription", [&] {
      out.string("TableName", table.arn.table.text());
      out.string("TableStatus", table_statuses.name_of(table.status));
      out.array("Replicas", [&] {
        write_unscaled_replica(out, table.arn.owner.region, table.status);
        for (const auto& other : table.replication->replicas)
          write_unscaled_replica(out, other.region, other.status);
      });
    });
  });
}

Answer update_table_replica_auto_scaling(const Fields& in, const Call& call) {
  global_table_named(in, call);
  throw validation_error("Freshet does not scale capacity. Set it with UpdateTable");
}

}  // namespace freshet::api
