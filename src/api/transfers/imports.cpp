#include <set>

#include <fmt/format.h>

#include "api/protocol/names.hpp"
#include "api/tables/table_fields.hpp"
#include "api/transfers/operations.hpp"
#include "api/transfers/transfer_fields.hpp"
#include "api/transfers/transfer_json.hpp"
#include "engine/engine.hpp"
#include "engine/schema/table_rules.hpp"
#include "model/wording/requests.hpp"
#include "model/wording/transfers.hpp"

namespace freshet::api {
namespace {

using engine::Import;
using engine::Transfer;

constexpr auto import_formats = enum_names<DataFormat>(
    {{DataFormat::Json, "DYNAMODB_JSON"}, {DataFormat::Ion, "ION"}, {DataFormat::Csv, "CSV"}});

engine::CsvFormat read_csv_format(const Fields& in) {
  engine::CsvFormat format;
  const std::optional<Fields> options = in.optional_object("InputFormatOptions");
  const std::optional<Fields> csv = options ? options->optional_object("Csv") : std::nullopt;
  if (!csv) return format;
  format.delimiter = csv->optional_string("Delimiter", {.min = 1, .max = 1}).value_or(",");
  if (format.delimiter.find_first_not_of(",;:|\t ") != std::string::npos) {
    csv->violate("Delimiter", wording::must_match(R"([,;:|\t ])"));
  }
  const auto names =
      csv->optional_strings("HeaderList", {.min = 1, .max = 255}, {.min = 1, .max = 65536});
  std::set<std::string_view> seen;
  for (const std::string_view name : names.value_or(std::vector<std::string_view>())) {
    if (!seen.insert(name).second) throw wording::repeated_heading(name);
    format.header.emplace_back(name);
  }
  return format;
}

engine::Input read_import_input(const Fields& in) {
  engine::Input input{.source = read_s3_place(in.object("S3BucketSource"), "S3KeyPrefix")};
  input.compression =
      in.optional_choice("InputCompressionType", s3::compressions).value_or(s3::Compression::None);
  const DataFormat format = in.choice("InputFormat", import_formats);
  if (format == DataFormat::Csv) {
    input.csv = read_csv_format(in);
  } else if (in.has("InputFormatOptions")) {
    throw wording::needless_format_options(import_formats.name_of(format));
  }
  refuse_ion(format);
  return input;
}

// CreateTable takes these, but an import does not.
void refuse_other_settings(const Fields& parameters) {
  for (const std::string_view member :
       {"LocalSecondaryIndexes", "StreamSpecification", "Tags", "TableClass",
        "DeletionProtectionEnabled", "WarmThroughput", "ResourcePolicy"}) {
    if (!parameters.has(member)) continue;
    throw validation_error(fmt::format("TableCreationParameters cannot have {}", member));
  }
}

void write_import_summary(JsonWriter& out, const Transfer& transfer) {
  const engine::Input& input = std::get<Import>(transfer.work).input;
  const Namespace& owner = transfer.arn.table.owner;
  write_arn_and_status(out, "Import", transfer);
  write_times(out, transfer);
  out.string("TableArn", transfer.arn.table.text());
  out.object("S3BucketSource", [&] {
    out.string("S3BucketOwner", input.source.owner.value_or(owner.account));
    out.string("S3Bucket", input.source.bucket);
    if (input.source.prefix) out.string("S3KeyPrefix", *input.source.prefix);
  });
  out.string("CloudWatchLogGroupArn",
             fmt::format("arn:aws:logs:{}:{}:log-group:/aws-dynamodb/imports:*", owner.region,
                         owner.account));
  out.string("InputFormat", import_formats.name_of(input.csv ? DataFormat::Csv : DataFormat::Json));
}

Body import_description(const Transfer& transfer) {
  const engine::Input& input = std::get<Import>(transfer.work).input;
  return body_of([&](JsonWriter& out) {
    out.object("ImportTableDescription", [&] {
      write_import_summary(out, transfer);
      write_token_and_failure(out, transfer);
      out.string("TableId", transfer.table_id.text());
      write_echoed(out, transfer);
      out.string("InputCompressionType", s3::compressions.name_of(input.compression));
      out.integer("ProcessedSizeBytes", input.processed_bytes);
      out.integer("ProcessedItemCount", input.processed_items);
      out.integer("ImportedItemCount", input.processed_items - input.failed_items);
      out.integer("ErrorCount", input.failed_items);
    });
  });
}

}  // namespace

Answer import_table(const Fields& in, const Call& call) {
  Import work{.input = read_import_input(in)};
  const Fields parameters = in.object("TableCreationParameters");
  const TableArn table{call.caller(), TableName(plain_name(parameters, "TableName"))};
  refuse_other_settings(parameters);
  const engine::NewTable definition = read_new_table(parameters);
  engine::ClientRequest request =
      read_client_request(in, {"InputFormatOptions", "TableCreationParameters"});
  in.check();
  work.spec = engine::new_table_spec(definition);
  return import_description(
      call.engine().transfers().start_import(table, std::move(work), std::move(request)));
}

Answer describe_import(const Fields& in, const Call& call) {
  const auto arn = transfer_arn(in, "ImportArn", engine::TransferKind::Import, call.caller());
  return import_description(call.engine().transfers().describe(arn));
}

Answer list_imports(const Fields& in, const Call& call) {
  const std::size_t limit = in.optional_integer("PageSize", {.min = 1, .max = 25}).value_or(25);
  auto query = read_transfer_query(in, call.caller(), engine::TransferKind::Import, limit);
  if (in.has("TableArn")) {
    const TableArn table = table_arn(in, "TableArn", call.caller());
    query.is_wanted = [table](const Transfer& transfer) { return transfer.arn.table == table; };
  }
  return page_of(call.engine().transfers().list(query), "ImportSummaryList", write_import_summary);
}

}  // namespace freshet::api
