#include "engine/transfers/export_files.hpp"

#include <fmt/format.h>

#include "base/json_writer.hpp"

namespace freshet::engine {
namespace {

std::string own_key(const Transfer& transfer, std::string_view name) {
  return key_under(std::get<Export>(transfer.work).destination,
                   fmt::format("{}/{}", transfer.arn.id, name));
}

// All incremental exports to one prefix share a folder.
std::string part_key(const Transfer& transfer, std::size_t number) {
  constexpr std::size_t name_length = 26;
  const std::string seed = fmt::format("{}/{}", transfer.arn.text(), number);
  const std::string path = "data/" + to_hex(sha256_of(seed)).substr(0, name_length) + ".json.gz";
  const auto& work = std::get<Export>(transfer.work);
  return work.from_time ? key_under(work.destination, path) : own_key(transfer, path);
}

std::string file_list(const TransferRow& row) {
  std::string lines;
  for (std::size_t i = 0; i < row.parts.size(); ++i) {
    const ExportPart& part = row.parts[i];
    lines += json_object([&](JsonWriter& out) {
      out.integer("itemCount", part.items);
      out.string("md5Checksum", part.md5);
      // S3's ETag for an upload in one part.
      out.string("etag", to_hex(md5_of(from_base64(part.md5).value_or(""))) + "-1");
      out.string("dataFileS3Key", part_key(row.transfer, i));
    });
    lines += '\n';
  }
  return lines;
}

std::string summary(const Transfer& transfer, Instant ended_at) {
  const auto& work = std::get<Export>(transfer.work);
  return json_object([&](JsonWriter& out) {
    const auto time = [&](std::string_view name, Instant value) {
      out.string(name, format_timestamp(value) + 'Z');
    };
    const auto text_or_null = [&](std::string_view name, const std::optional<std::string>& text) {
      text ? out.string(name, *text) : out.raw(name, "null");
    };
    out.string("version", work.from_time ? "2023-08-01" : "2020-06-30");
    out.string("exportArn", transfer.arn.text());
    time("startTime", transfer.started_at);
    time("endTime", ended_at);
    out.string("tableArn", transfer.arn.table.text());
    out.string("tableId", transfer.table_id.text());
    if (work.from_time) time("exportFromTime", *work.from_time);
    time(work.from_time ? "exportToTime" : "exportTime", *work.time);
    out.string("s3Bucket", work.destination.bucket);
    text_or_null("s3Prefix", work.destination.prefix);
    out.string("s3SseAlgorithm", work.encryption);
    text_or_null("s3SseKmsKeyId", work.kms_key);
    out.string("manifestFilesS3Key", own_key(transfer, "manifest-files.json"));
    out.integer("billedSizeBytes", work.billed_bytes);
    out.integer("itemCount", work.items);
    out.string("outputFormat", "DYNAMODB_JSON");
    if (work.from_time) {
      out.string("outputView", work.has_old_images ? "NEW_AND_OLD_IMAGES" : "NEW_IMAGE");
    }
    out.string("exportType", work.from_time ? "INCREMENTAL_EXPORT" : "FULL_EXPORT");
  });
}

}  // namespace

void stage_export_marker(Step& step, const s3::Bucket& bucket) {
  step.stage_file(bucket, own_key(step.row.transfer, "_started"), "");
}

void stage_export_part(Step& step, const s3::Bucket& bucket, std::string_view lines,
                       std::int64_t items) {
  const Bytes contents = gzip(lines);
  step.stage_file(bucket, part_key(step.row.transfer, step.row.parts.size()), contents);
  step.row.parts.push_back({items, to_base64(md5_of(contents))});
  step.work<Export>().items += items;
}

void stage_export_manifests(Step& step, const s3::Bucket& bucket) {
  const Transfer& transfer = step.row.transfer;
  const auto stage_with_checksum = [&](const std::string& name, const std::string& contents) {
    step.stage_file(bucket, own_key(transfer, name + ".md5"), to_base64(md5_of(contents)));
    step.stage_file(bucket, own_key(transfer, name + ".json"), contents);
  };
  stage_with_checksum("manifest-files", file_list(step.row));
  stage_with_checksum("manifest-summary", summary(transfer, step.now));
}

}  // namespace freshet::engine
