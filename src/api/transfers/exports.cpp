#include "api/items/expressions.hpp"
#include "api/transfers/operations.hpp"
#include "api/transfers/transfer_fields.hpp"
#include "api/transfers/transfer_json.hpp"
#include "engine/engine.hpp"
#include "model/wording/transfers.hpp"

namespace freshet::api {
namespace {

using engine::Export;
using engine::Transfer;

// Whether it is incremental, and whether it has old images.
constexpr auto export_types =
    enum_names<bool>({{false, "FULL_EXPORT"}, {true, "INCREMENTAL_EXPORT"}});
constexpr auto export_views =
    enum_names<bool>({{false, "NEW_IMAGE"}, {true, "NEW_AND_OLD_IMAGES"}});

void read_export_times(const Fields& in, Export& work) {
  constexpr std::string_view span_member = "IncrementalExportSpecification";
  const bool is_incremental = in.optional_choice("ExportType", export_types).value_or(false);
  const std::optional<Fields> span = in.optional_object(span_member);
  work.time = optional_time(in, "ExportTime");
  if (!is_incremental) {
    if (span) throw wording::needless_export_member(span_member, export_types.name_of(false));
    return;
  }
  if (work.time) throw wording::needless_export_member("ExportTime", export_types.name_of(true));
  if (!span || !span->has("ExportFromTime")) throw wording::export_needs_from_time();
  work.from_time = optional_time(*span, "ExportFromTime");
  work.time = optional_time(*span, "ExportToTime");
  work.has_old_images = span->optional_choice("ExportViewType", export_views).value_or(true);
}

std::optional<std::string> read_export_filter(const Fields& in) {
  const std::optional<Fields> filter = in.optional_object("FilterSpecification");
  if (!filter) return std::nullopt;
  // The job parses them for itself. This gives a fault the error that a Query would.
  read_expressions(*filter, {"ProjectionExpression", "FilterExpression", "KeyConditionExpression"},
                   {});
  JsonWriter out;
  out.copy(filter->json());
  return std::move(out).take();
}

void write_export_times(JsonWriter& out, const Export& work) {
  if (!work.from_time) {
    out.timestamp("ExportTime", *work.time);
    return;
  }
  out.object("IncrementalExportSpecification", [&] {
    out.timestamp("ExportFromTime", *work.from_time);
    out.timestamp("ExportToTime", *work.time);
    out.string("ExportViewType", export_views.name_of(work.has_old_images));
  });
}

Body export_description(const Transfer& transfer) {
  const auto& work = std::get<Export>(transfer.work);
  return body_of([&](JsonWriter& out) {
    out.object("ExportDescription", [&] {
      write_arn_and_status(out, "Export", transfer);
      write_times(out, transfer);
      write_token_and_failure(out, transfer);
      out.string("TableArn", transfer.arn.table.text());
      out.string("TableId", transfer.table_id.text());
      write_export_times(out, work);
      write_echoed(out, transfer);
      out.string("S3SseAlgorithm", work.encryption);
      out.string("ExportFormat", item_formats.name_of(DataFormat::Json));
      if (transfer.status() != engine::TransferStatus::Completed) return;
      out.string("ExportManifest", engine::summary_key_of(transfer));
      out.integer("ItemCount", work.items);
      out.integer("BilledSizeBytes", work.billed_bytes);
    });
  });
}

// Nullopt once the table is deleted, and then AWS lists none of its exports.
std::optional<TableId> id_of_table(const TableArn& arn, const Call& call) {
  try {
    return call.engine().catalog().describe_table(arn).id;
  } catch (const ApiError& error) {
    if (error.code() != ErrorCode::ResourceNotFound) throw;
    return std::nullopt;
  }
}

}  // namespace

Answer export_table_to_point_in_time(const Fields& in, const Call& call) {
  Export work{.destination = read_s3_place(in, "S3Prefix")};
  S3Encryption encryption = read_s3_encryption(in);
  work.encryption = std::move(encryption.algorithm);
  work.kms_key = std::move(encryption.kms_key);
  refuse_ion(in.optional_choice("ExportFormat", item_formats));
  const engine::ClientRequest request =
      read_client_request(in, {"S3Bucket", "S3BucketOwner", "S3Prefix", "S3SseKmsKeyId",
                               "ExportType", "FilterSpecification"});
  read_export_times(in, work);
  work.filter = read_export_filter(in);
  const TableArn table = table_arn(in, "TableArn", call.caller());
  return export_description(on_source_table(
      table, [&] { return call.engine().transfers().start_export(table, work, request); }));
}

Answer describe_export(const Fields& in, const Call& call) {
  const auto arn = transfer_arn(in, "ExportArn", engine::TransferKind::Export, call.caller());
  return export_description(call.engine().transfers().describe(arn));
}

Answer list_exports(const Fields& in, const Call& call) {
  const std::size_t limit = in.optional_integer("MaxResults", {.min = 1, .max = 25}).value_or(25);
  auto query = read_transfer_query(in, call.caller(), engine::TransferKind::Export, limit);
  if (in.has("TableArn")) {
    const std::optional<TableId> id = id_of_table(table_arn(in, "TableArn", call.caller()), call);
    query.is_wanted = [id](const Transfer& transfer) { return transfer.table_id == id; };
  }
  return page_of(call.engine().transfers().list(query), "ExportSummaries",
                 [](JsonWriter& out, const Transfer& transfer) {
                   write_arn_and_status(out, "Export", transfer);
                   const bool is_incremental =
                       std::get<Export>(transfer.work).from_time.has_value();
                   out.string("ExportType", export_types.name_of(is_incremental));
                 });
}

}  // namespace freshet::api
