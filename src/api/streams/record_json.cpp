#include "api/streams/record_json.hpp"

#include <array>
#include <chrono>
#include <string>

namespace freshet::api {
namespace {

// In the order of engine::Event.
constexpr std::array<std::string_view, 3> event_members = {
    R"("eventName":"INSERT")", R"("eventName":"MODIFY")", R"("eventName":"REMOVE")"};

// Writes the records of one page. The members that they share are rendered once.
class RecordWriter {
 public:
  RecordWriter(engine::StreamViewType view, std::string_view region) {
    JsonWriter source;
    source.string("eventVersion", "1.1");
    source.string("eventSource", "aws:dynamodb");
    source.string("awsRegion", region);
    source_members_ = std::move(source).take();

    JsonWriter view_type;
    view_type.string("StreamViewType", engine::stream_view_types.name_of(view));
    view_member_ = std::move(view_type).take();
  }

  void write(JsonWriter& out, const engine::StreamRecord& record) const {
    out.string("eventID", record.id);
    out.raw(event_members.at(static_cast<std::size_t>(record.event)));
    out.raw(source_members_);
    out.object("dynamodb", [&] {
      out.timestamp("ApproximateCreationDateTime",
                    std::chrono::floor<std::chrono::seconds>(record.created_at));
      out.raw(record.images());
      out.string("SequenceNumber", record.sequence_number);
      out.integer("SizeBytes", record.size_bytes);
      out.raw(view_member_);
    });
    if (record.cause == engine::Cause::Expiry) {
      out.raw("userIdentity", R"({"PrincipalId":"dynamodb.amazonaws.com","Type":"Service"})");
    }
  }

 private:
  std::string source_members_;
  std::string view_member_;
};

}  // namespace

void write_records(JsonWriter& out, const engine::RecordPage& page, std::string_view region) {
  std::size_t bytes = 0;
  for (const engine::StreamRecord& record : page.records) {
    bytes += record.stored.size() + engine::RecordPage::envelope_bytes;
  }
  out.reserve(bytes);

  const RecordWriter writer(page.view, region);
  out.array("Records", [&] {
    for (const engine::StreamRecord& record : page.records)
      out.object([&] { writer.write(out, record); });
  });
}

}  // namespace freshet::api
