#include "engine/transfers/bulk_put_files.hpp"

#include <map>

#include <fmt/format.h>

#include "base/json_writer.hpp"

namespace freshet::engine {
namespace {

// `rest` follows the name of the bulk put's folder.
std::string output_key(const Transfer& transfer, std::string_view rest) {
  return key_under(std::get<BulkPut>(transfer.work).output,
                   fmt::format("BulkOperation/{}:{}{}", transfer.arn.table.owner.account,
                               transfer.arn.id, rest));
}

void write_source(JsonWriter& out, const BulkPut& work, const s3::Object& object) {
  out.string("inputSourceArn",
             fmt::format("arn:aws:s3:::{}/{}", work.input.source.bucket, object.key));
}

void write_problem(JsonWriter& out, const BulkPut& work, const InputItem& item,
                   std::string_view message) {
  out.object("itemLocation", [&] {
    write_source(out, work, *item.object);
    out.integer("itemIndex", item.index);
  });
  out.array("errorMessages", [&] { out.string(message); });
}

// How many of the object's bytes were processed, or nullopt if all were.
std::optional<std::int64_t> stopped_at(const s3::Object& object, const InputProgress& progress,
                                       const std::map<std::string, std::int64_t>& abandoned) {
  if (const auto found = abandoned.find(object.etag); found != abandoned.end())
    return found->second;
  if (progress.has_ended) return std::nullopt;
  if (!progress.place) return 0;
  if (object.key < from_base64(progress.place->key)) return std::nullopt;
  return object.etag == progress.place->etag ? progress.place->offset : 0;
}

}  // namespace

void BulkPutReports::add_error(const InputItem& item) {
  if (!work_.reports_errors) return;
  errors_ += json_object([&](JsonWriter& out) { write_problem(out, work_, item, item.problem); });
  errors_ += '\n';
}

void BulkPutReports::add_failed_condition(const InputItem& item, const StoredItem* old_item) {
  if (!work_.reports_conditions) return;
  failed_conditions_ += json_object([&](JsonWriter& out) {
    write_problem(out, work_, item, "The conditional request failed");
    out.raw("newImage", item.write->put.stored.json());
    if (old_item != nullptr) out.raw("oldImage", old_item->json());
  });
  failed_conditions_ += '\n';
}

void BulkPutReports::stage(const s3::Bucket& bucket) {
  const auto stage_report = [&](std::string_view folder, const std::string& lines) {
    if (lines.empty()) return;
    const std::string rest =
        fmt::format("-0/output/{}/output-{:05}.json.gz", folder, step_.row.reports++);
    step_.stage_file(bucket, output_key(step_.row.transfer, rest), gzip(lines));
  };
  stage_report("errors", errors_);
  stage_report("condition-check-failures", failed_conditions_);
}

void stage_bulk_put_manifest(Step& step, const s3::Bucket& bucket,
                             const std::vector<s3::Object>& objects) {
  const InputProgress& progress = step.row.input;
  std::map<std::string, std::int64_t> abandoned;
  for (const ObjectPlace& place : progress.abandoned) abandoned[place.etag] = place.offset;

  std::string lines;
  for (const s3::Object& object : objects) {
    const std::optional<std::int64_t> stop = stopped_at(object, progress, abandoned);
    const std::int64_t bytes = stop.value_or(object.bytes);
    lines += json_object([&](JsonWriter& out) {
      write_source(out, step.work<BulkPut>(), object);
      const std::string_view unfinished = bytes == 0 ? "NOT_PROCESSED" : "PARTIALLY_PROCESSED";
      out.string("fileProcessingStatus", stop ? unfinished : "FULLY_PROCESSED");
      out.raw("processedRanges", bytes == 0 ? "[]" : fmt::format("[[0,{}]]", bytes - 1));
      out.string("etag", object.etag);
    });
    lines += '\n';
  }
  step.stage_file(bucket, output_key(step.row.transfer, "/manifest-files.json"), lines);
}

}  // namespace freshet::engine
