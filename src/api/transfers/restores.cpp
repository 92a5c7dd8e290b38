#include "api/protocol/names.hpp"
#include "api/tables/table_fields.hpp"
#include "api/tables/table_json.hpp"
#include "api/transfers/operations.hpp"
#include "api/transfers/transfer_fields.hpp"
#include "engine/engine.hpp"
#include "model/wording/transfers.hpp"

namespace freshet::api {
namespace {

engine::RestoreRequest read_restore_request(const Fields& in, const Call& call) {
  const TableArn target{call.caller(), TableName(plain_name(in, "TargetTableName"))};
  return {target, read_restore_overrides(in)};
}

Body restoring(const engine::TableDescription& table) {
  return body_of([&](JsonWriter& out) { write_table(out, "TableDescription", table); });
}

TableArn read_restore_source(const Fields& in, const Call& call) {
  const std::optional<std::string> name = optional_plain_name(in, "SourceTableName");
  if (name.has_value() == in.has("SourceTableArn")) throw wording::not_one_restore_source();
  if (name) return {call.caller(), TableName(*name)};
  return table_arn(in, "SourceTableArn", call.caller(), Regions::Any);
}

}  // namespace

Answer restore_table_from_backup(const Fields& in, const Call& call) {
  const engine::RestoreRequest request = read_restore_request(in, call);
  const engine::TransferArn backup =
      transfer_arn(in, "BackupArn", engine::TransferKind::Backup, call.caller(), Regions::Any);
  return restoring(call.engine().transfers().restore_backup(backup, request));
}

Answer restore_table_to_point_in_time(const Fields& in, const Call& call) {
  const engine::RestoreRequest request = read_restore_request(in, call);
  const TableArn source = read_restore_source(in, call);
  const std::optional<Instant> time = optional_time(in, "RestoreDateTime");
  const bool uses_latest = in.optional_boolean("UseLatestRestorableTime").value_or(false);
  if (!time && !uses_latest) throw wording::no_restore_time();
  if (time && uses_latest) throw wording::two_restore_times();
  return restoring(on_source_table(
      source, [&] { return call.engine().transfers().restore_to_time(source, time, request); }));
}

}  // namespace freshet::api
