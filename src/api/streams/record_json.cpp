#include "api/streams/record_json.hpp"

#include <array>
#include <chrono>
#include <string>

namespace freshet::api {
namespace {

// In the order of engine::Event.
constexpr std::array<std::string_view, 3> event_names = {"INSERT", "MODIFY", "REMOVE"};

void write_record(JsonWriter& out, const engine::StreamRecord& record, std::string_view view,
                  std::string_view region) {
  out.string("eventID", record.id);
  out.string("eventName", event_names.at(static_cast<std::size_t>(record.event)));
  out.string("eventVersion", "1.1");
  out.string("eventSource", "aws:dynamodb");
  out.string("awsRegion", region);
  out.object("dynamodb", [&] {
    out.timestamp("ApproximateCreationDateTime",
                  std::chrono::floor<std::chrono::seconds>(record.created_at));
    out.raw(record.images());
    out.string("SequenceNumber", record.sequence_number);
    out.integer("SizeBytes", record.size_bytes);
    out.string("StreamViewType", view);
  });
  if (record.cause == engine::Cause::Expiry) {
    out.raw("userIdentity", R"({"PrincipalId":"dynamodb.amazonaws.com","Type":"Service"})");
  }
}

}  // namespace

void write_records(JsonWriter& out, const engine::RecordPage& page, std::string_view region) {
  std::size_t bytes = 0;
  for (const engine::StreamRecord& record : page.records) {
    bytes += record.stored.size() + engine::RecordPage::envelope_bytes;
  }
  out.reserve(bytes);

  const std::string_view view = engine::stream_view_types.name_of(page.view);
  out.array("Records", [&] {
    for (const engine::StreamRecord& record : page.records) {
      out.object([&] { write_record(out, record, view, region); });
    }
  });
}

}  // namespace freshet::api
