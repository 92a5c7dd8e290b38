#include <algorithm>

#include "api/protocol/names.hpp"
#include "api/tables/table_json.hpp"
#include "api/transfers/operations.hpp"
#include "api/transfers/transfer_fields.hpp"
#include "engine/engine.hpp"
#include "engine/schema/capacity_rules.hpp"
#include "model/wording/transfers.hpp"

namespace freshet::api {
namespace {

using engine::Backup;
using engine::Transfer;

enum class BackupType { User, System, AwsBackup, All };

constexpr auto backup_types = enum_names<BackupType>({
    {BackupType::User, "USER"},
    {BackupType::System, "SYSTEM"},
    {BackupType::AwsBackup, "AWS_BACKUP"},
    {BackupType::All, "ALL"},
});

BackupType type_of(const Transfer& backup) {
  return std::get<Backup>(backup.work).expires_at ? BackupType::System : BackupType::User;
}

std::string_view status_of_backup(const Transfer& backup) {
  return backup.ending ? "AVAILABLE" : "CREATING";
}

void write_backup_details(JsonWriter& out, const Transfer& backup, std::string_view status) {
  const auto& saved = std::get<Backup>(backup.work);
  out.string("BackupArn", backup.arn.text());
  out.string("BackupName", saved.name);
  out.integer("BackupSizeBytes", saved.usage.bytes);
  out.string("BackupStatus", status);
  out.string("BackupType", backup_types.name_of(type_of(backup)));
  out.timestamp("BackupCreationDateTime", backup.started_at);
  if (saved.expires_at) out.timestamp("BackupExpiryDateTime", *saved.expires_at);
}

void write_source_names(JsonWriter& out, const Transfer& backup) {
  out.string("TableName", backup.arn.table.table.text());
  out.string("TableId", backup.table_id.text());
  out.string("TableArn", backup.arn.table.text());
}

void write_chosen_capacity(JsonWriter& out, const engine::Capacity& capacity) {
  out.object("ProvisionedThroughput", [&] {
    out.integer("ReadCapacityUnits", capacity.provisioned.read);
    out.integer("WriteCapacityUnits", capacity.provisioned.write);
  });
  write_on_demand_limit(out, capacity);
}

void write_source_details(JsonWriter& out, const Transfer& backup, const engine::TableSpec& spec) {
  const auto& saved = std::get<Backup>(backup.work);
  write_source_names(out, backup);
  out.integer("TableSizeBytes", saved.usage.bytes);
  out.integer("ItemCount", saved.usage.items);
  write_key_schema(out, spec.key);
  out.timestamp("TableCreationDateTime", saved.table_created_at);
  write_chosen_capacity(out, spec.capacity);
  out.string("BillingMode", engine::billing_modes.name_of(spec.billing));
}

void write_saved_indexes(JsonWriter& out, const engine::TableSpec& spec, engine::IndexKind kind) {
  if (std::ranges::count(spec.indexes, kind, &engine::IndexSpec::kind) == 0) return;
  out.array(index_lists.name_of(kind), [&] {
    for (const engine::IndexSpec& index : spec.indexes) {
      if (index.kind != kind) continue;
      out.object([&] {
        write_index_definition(out, index);
        if (index.is_global()) write_chosen_capacity(out, index.capacity);
      });
    }
  });
}

void write_source_features(JsonWriter& out, const Transfer& backup, const engine::TableSpec& spec) {
  for (const auto& list : index_lists.entries) write_saved_indexes(out, spec, list.first);
  if (spec.stream) write_stream_specification(out, "StreamDescription", *spec.stream);
  if (spec.expiry_attribute) {
    out.object("TimeToLiveDescription", [&] {
      out.string("TimeToLiveStatus", "ENABLED");
      out.string("AttributeName", *spec.expiry_attribute);
    });
  }
  write_encryption(out, spec, backup.arn.table.owner, backup.table_id);
}

Body backup_description(const Transfer& backup, std::string_view status) {
  engine::TableSpec spec = std::get<Backup>(backup.work).spec;
  engine::drop_removed_ceilings(spec);
  return body_of([&](JsonWriter& out) {
    out.object("BackupDescription", [&] {
      out.object("BackupDetails", [&] { write_backup_details(out, backup, status); });
      out.object("SourceTableDetails", [&] { write_source_details(out, backup, spec); });
      out.object("SourceTableFeatureDetails", [&] { write_source_features(out, backup, spec); });
    });
  });
}

engine::TransferArn backup_arn(const Fields& in, std::string_view member, const Call& call) {
  return transfer_arn(in, member, engine::TransferKind::Backup, call.caller());
}

}  // namespace

Answer create_backup(const Fields& in, const Call& call) {
  const std::string name = plain_name(in, "BackupName");
  const TableArn table = named_table(in, call.caller());
  const Transfer backup =
      on_source_table(table, [&] { return call.engine().transfers().back_up(table, name); });
  return body_of([&](JsonWriter& out) {
    out.object("BackupDetails", [&] { write_backup_details(out, backup, "CREATING"); });
  });
}

Answer describe_backup(const Fields& in, const Call& call) {
  const engine::TransferArn arn = backup_arn(in, "BackupArn", call);
  const Transfer backup = call.engine().transfers().describe(arn);
  return backup_description(backup, status_of_backup(backup));
}

Answer delete_backup(const Fields& in, const Call& call) {
  const engine::TransferArn arn = backup_arn(in, "BackupArn", call);
  return backup_description(call.engine().transfers().delete_backup(arn), "DELETED");
}

Answer list_backups(const Fields& in, const Call& call) {
  engine::TransferQuery query{.owner = call.caller(), .kind = engine::TransferKind::Backup};
  query.limit = in.optional_integer("Limit", {.min = 1, .max = 100}).value_or(100);
  const BackupType type = in.optional_choice("BackupType", backup_types).value_or(BackupType::User);
  const Instant from = optional_time(in, "TimeRangeLowerBound").value_or(Instant::min());
  const Instant to = optional_time(in, "TimeRangeUpperBound").value_or(Instant::max());
  if (from > to) throw wording::bad_time_range();
  std::optional<TableArn> table;
  if (in.has("TableName")) table = named_table(in, call.caller());
  if (in.has("ExclusiveStartBackupArn"))
    query.after = backup_arn(in, "ExclusiveStartBackupArn", call).id;
  query.is_wanted = [&](const Transfer& backup) {
    return (type == BackupType::All || type == type_of(backup)) && from <= backup.started_at &&
           backup.started_at < to && (!table || table == backup.arn.table);
  };

  const engine::TransferPage page = call.engine().transfers().list(query);
  return body_of([&](JsonWriter& out) {
    out.array("BackupSummaries", [&] {
      for (const Transfer& backup : page.transfers) {
        out.object([&] {
          write_source_names(out, backup);
          write_backup_details(out, backup, status_of_backup(backup));
        });
      }
    });
    if (page.has_more) out.string("LastEvaluatedBackupArn", page.transfers.back().arn.text());
  });
}

}  // namespace freshet::api
