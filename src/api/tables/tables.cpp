#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "api/protocol/names.hpp"
#include "api/tables/operations.hpp"
#include "api/tables/replicas.hpp"
#include "api/tables/table_fields.hpp"
#include "api/tables/table_json.hpp"
#include "base/log.hpp"
#include "engine/engine.hpp"
#include "engine/schema/capacity_rules.hpp"
#include "engine/schema/table_rules.hpp"

// AWS answers a change before making it, and clients expect to read CREATING, UPDATING or DELETING
// in that answer. These operations say the same, though the next DescribeTable may find it done.
namespace freshet::api {
namespace {

using engine::BillingMode;
using engine::IndexSpec;
using engine::Status;
using engine::TableChange;
using engine::TableDescription;
using engine::TableSpec;

Body changing(const TableDescription& table) {
  return body_of([&](JsonWriter& out) { write_table(out, "TableDescription", table); });
}

// The index must be in the table's spec, or else among `indexes_before`.
void show_index(TableDescription& table, const std::vector<IndexSpec>& indexes_before,
                const std::string& name, Status status) {
  std::vector<IndexSpec>& indexes = table.spec.indexes;
  const std::size_t position = std::ranges::find(indexes, name, &IndexSpec::name) - indexes.begin();
  if (position == indexes.size()) {
    indexes.push_back(*std::ranges::find(indexes_before, name, &IndexSpec::name));
    table.indexes.emplace_back();
  }
  table.indexes[position].status = status;
  table.indexes[position].allocating = indexes[position].is_vector();
}

void show_under_way(TableDescription& table, const TableChange& change,
                    const std::vector<IndexSpec>& indexes_before) {
  const engine::TableSettings& settings = change.settings;
  if (settings.billing || settings.capacity.provisioned || settings.stream ||
      settings.table_class || change.indexes_created_or_deleted() != 0) {
    table.status = Status::Updating;
  }
  const auto show = [&](const std::string& name, Status status) {
    show_index(table, indexes_before, name, status);
  };
  for (const auto& index : change.created_indexes) show(index.name, Status::Creating);
  for (const auto& index : change.updated_indexes) show(index.name, Status::Updating);
  for (const std::string& name : change.deleted_indexes) show(name, Status::Deleting);
  for (const std::string& name : change.deleted_vector_indexes) show(name, Status::Deleting);
}

// Drops the ProvisionedThroughput that a request gives to a table on demand, or to its new indexes.
void drop_needless_throughput(const TableArn& arn, engine::TableSettings& settings,
                              std::vector<engine::IndexRequest>& indexes) {
  bool dropped = std::exchange(settings.capacity.provisioned, std::nullopt).has_value();
  for (engine::IndexRequest& index : indexes) {
    dropped |= std::exchange(index.capacity.provisioned, std::nullopt).has_value();
  }
  if (!dropped) return;
  log::warning(fmt::format(
      "ProvisionedThroughput was ignored for the table {}, as DynamoDB Local ignores it. AWS "
      "refuses it when BillingMode is PAY_PER_REQUEST",
      arn.table.text()));
}

// Whether the change switches a table to billing on demand, or adds an index to such a table.
bool is_for_table_on_demand(const TableChange& change, const TableArn& arn, const Call& call) {
  if (change.settings.billing) return change.settings.billing == BillingMode::PayPerRequest;
  return !change.created_indexes.empty() &&
         call.engine().catalog().describe_table(arn).spec.billing == BillingMode::PayPerRequest;
}

}  // namespace

Answer create_table(const Fields& in, const Call& call) {
  const TableArn arn = named_table(in, call.caller());
  engine::NewTable request = read_new_table(in);
  const engine::Tags tags = read_tags(in);
  in.check();
  if (call.ignores_needless_throughput() &&
      request.settings.billing == BillingMode::PayPerRequest) {
    drop_needless_throughput(arn, request.settings, request.indexes);
  }
  TableSpec spec = engine::new_table_spec(request);
  engine::add_tags(spec, tags);
  spec.inert.resource_policy = read_policy(in, "ResourcePolicy");
  TableDescription table = call.engine().catalog().create_table(arn, std::move(spec));
  table.status = Status::Creating;
  for (engine::IndexDescription& index : table.indexes) index.status = Status::Creating;
  return changing(table);
}

Answer describe_table(const Fields& in, const Call& call) {
  const TableArn arn = named_table(in, call.caller());
  TableDescription table = call.engine().catalog().describe_table(arn);
  engine::drop_removed_ceilings(table.spec);
  return body_of([&](JsonWriter& out) { write_table(out, "Table", table); });
}

Answer update_table(const Fields& in, const Call& call) {
  const TableArn arn = named_table(in, call.caller());
  if (changes_replicas(in)) return changing(update_replicas(in, call, arn));
  TableChange change = read_table_change(in);
  in.check();
  if (call.ignores_needless_throughput() && is_for_table_on_demand(change, arn, call)) {
    drop_needless_throughput(arn, change.settings, change.created_indexes);
  }
  engine::check_change(change);
  std::vector<IndexSpec> indexes_before;
  TableDescription table =
      call.engine().catalog().update_table(arn, [&](TableSpec& spec, Instant now) {
        engine::drop_removed_ceilings(spec);
        indexes_before = spec.indexes;
        engine::apply_change(spec, arn.table, change, now);
      });
  show_under_way(table, change, indexes_before);
  return changing(table);
}

Answer delete_table(const Fields& in, const Call& call) {
  const TableArn arn = named_table(in, call.caller());
  TableDescription table = call.engine().catalog().delete_table(arn);
  table.status = Status::Deleting;
  engine::drop_removed_ceilings(table.spec);
  return body_of([&](JsonWriter& out) { write_deleted_table(out, table); });
}

Answer list_tables(const Fields& in, const Call& call) {
  const TableName after(optional_plain_name(in, "ExclusiveStartTableName").value_or(""));
  const std::size_t limit = in.optional_integer("Limit", {.min = 1, .max = 100}).value_or(100);
  std::vector<TableName> names =
      call.engine().catalog().list_tables(call.caller(), after, limit + 1);
  const bool more = names.size() > limit;
  if (more) names.pop_back();
  return body_of([&](JsonWriter& out) {
    out.array("TableNames", [&] {
      for (const TableName& name : names) out.string(name.text());
    });
    if (more) out.string("LastEvaluatedTableName", names.back().text());
  });
}

}  // namespace freshet::api
