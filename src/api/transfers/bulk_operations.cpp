#include <algorithm>
#include <array>

#include "api/protocol/names.hpp"
#include "api/tables/table_json.hpp"
#include "api/transfers/operations.hpp"
#include "api/transfers/transfer_fields.hpp"
#include "api/transfers/transfer_json.hpp"
#include "engine/engine.hpp"

namespace freshet::api {
namespace {

using engine::BulkPut;
using engine::Consumption;
using engine::IndexKind;
using engine::Transfer;

constexpr std::array<std::string_view, 2> output_types{"ERROR", "CONDITION_CHECK_FAILURE"};
constexpr auto performance_tiers = enum_names<bool>({{false, "STANDARD"}, {true, "ACCELERATED"}});

void read_bulk_output(const Fields& in, BulkPut& work) {
  work.output = read_s3_place(in, "S3KeyPrefix");
  read_s3_encryption(in);
  for (const std::string_view type : in.strings("OutputType")) {
    if (std::ranges::count(output_types, type) == 0) {
      in.violate("OutputType", enum_constraint(output_types));
    }
    (type == output_types[0] ? work.reports_errors : work.reports_conditions) = true;
  }
}

// Each write counts in whole kilobytes, as it does for capacity.
std::int64_t bytes_in(double write_units) { return static_cast<std::int64_t>(write_units) * 1024; }

void write_index_usage(JsonWriter& out, const Consumption& consumed, IndexKind kind) {
  if (std::ranges::count(consumed.indexes, kind, &Consumption::OfIndex::kind) == 0) return;
  out.object(index_lists.name_of(kind), [&] {
    for (const Consumption::OfIndex& index : consumed.indexes) {
      if (index.kind != kind) continue;
      out.object(index.name, [&] {
        if (kind == IndexKind::Vector) {
          out.integer("BulkPutVectorBytes", static_cast<std::int64_t>(index.units));
        } else {
          out.integer("BulkPutBytes", bytes_in(index.units));
        }
      });
    }
  });
}

void write_bulk_usage(JsonWriter& out, const Transfer& transfer) {
  const Consumption& consumed = std::get<BulkPut>(transfer.work).consumed;
  out.string("TableName", transfer.arn.table.table.text());
  out.integer("BulkPutBytes", bytes_in(consumed.total()));
  out.object("Table", [&] { out.integer("BulkPutBytes", bytes_in(consumed.table)); });
  for (const auto& list : index_lists.entries) write_index_usage(out, consumed, list.first);
}

void write_bulk_summary(JsonWriter& out, const Transfer& transfer) {
  write_arn_and_status(out, "BulkOperation", transfer);
  write_times(out, transfer);
}

void write_bulk_progress(JsonWriter& out, const Transfer& transfer) {
  const engine::Input& input = std::get<BulkPut>(transfer.work).input;
  out.integer("ProcessedItemCount", input.processed_items);
  out.integer("FailedItemCount", input.failed_items);
  out.integer("ProcessedInputBytes", input.processed_bytes);
  if (input.total_bytes) out.integer("TotalInputBytes", *input.total_bytes);
  out.array("BulkOperationUsage", [&] { out.object([&] { write_bulk_usage(out, transfer); }); });
}

Body bulk_description(const Transfer& transfer) {
  return body_of([&](JsonWriter& out) {
    out.object("BulkOperationDescription", [&] {
      write_bulk_summary(out, transfer);
      write_token_and_failure(out, transfer);
      out.array("TableDetails", [&] {
        out.object([&] {
          out.string("TableName", transfer.arn.table.table.text());
          out.string("TableId", transfer.table_id.text());
        });
      });
      write_echoed(out, transfer);
      out.string("PerformanceTier",
                 performance_tiers.name_of(std::get<BulkPut>(transfer.work).is_accelerated));
      write_bulk_progress(out, transfer);
    });
  });
}

engine::TransferArn bulk_operation_arn(const Fields& in, const Call& call) {
  return transfer_arn(in, "BulkOperationArn", engine::TransferKind::BulkPut, call.caller());
}

}  // namespace

Answer start_bulk_put_items(const Fields& in, const Call& call) {
  const Fields input = in.object("InputS3Configuration");
  BulkPut work{.input = {.source = read_s3_place(input, "S3KeyPrefix")}};
  work.input.compression = input.optional_choice("InputCompressionType", s3::compressions)
                               .value_or(s3::Compression::None);
  refuse_ion(input.choice("InputFormat", item_formats));
  read_bulk_output(in.object("OutputS3Configuration"), work);
  in.optional_integer("MaxWriteRequestUnits", {.min = 1024});
  work.is_accelerated = in.optional_choice("PerformanceTier", performance_tiers).value_or(false);
  engine::ClientRequest request = read_client_request(
      in, {"InputS3Configuration", "OutputS3Configuration", "MaxWriteRequestUnits"});
  const TableArn table = named_table(in, call.caller());
  return bulk_description(
      call.engine().transfers().start_bulk_put(table, std::move(work), std::move(request)));
}

Answer describe_bulk_operation(const Fields& in, const Call& call) {
  const engine::TransferArn arn = bulk_operation_arn(in, call);
  return bulk_description(call.engine().transfers().describe(arn));
}

Answer cancel_bulk_operation(const Fields& in, const Call& call) {
  const engine::TransferArn arn = bulk_operation_arn(in, call);
  const Transfer transfer = call.engine().transfers().cancel(arn);
  return body_of([&](JsonWriter& out) { write_arn_and_status(out, "BulkOperation", transfer); });
}

Answer list_bulk_operations(const Fields& in, const Call& call) {
  const std::size_t limit = in.optional_integer("MaxResults", {.min = 1, .max = 25}).value_or(10);
  const auto query = read_transfer_query(in, call.caller(), engine::TransferKind::BulkPut, limit);
  return page_of(call.engine().transfers().list(query), "BulkOperationsSummaryList",
                 write_bulk_summary);
}

}  // namespace freshet::api
