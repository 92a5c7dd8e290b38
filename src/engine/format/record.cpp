#include "engine/format/record.hpp"

#include <array>

#include "base/packing.hpp"
#include "engine/format/identifiers.hpp"
#include "model/value_json.hpp"

namespace freshet::engine {
namespace {

enum class Event : std::uint8_t { Insert, Modify, Remove };

constexpr std::array<std::string_view, 3> event_members = {
    R"("eventName":"INSERT")", R"("eventName":"MODIFY")", R"("eventName":"REMOVE")"};

Event event_of(const StoredItem* before, const StoredItem* after) {
  if (before == nullptr) return Event::Insert;
  return after == nullptr ? Event::Remove : Event::Modify;
}

}  // namespace

Bytes encode_record(StreamViewType view, const Item& key, const StoredItem* before,
                    const StoredItem* after, Cause cause) {
  using enum StreamViewType;
  const StoredItem* new_image = view == NewImage || view == NewAndOldImages ? after : nullptr;
  const StoredItem* old_image = view == OldImage || view == NewAndOldImages ? before : nullptr;
  std::size_t size = size_bytes(key);
  std::size_t room = size + 128;
  for (const StoredItem* image : {new_image, old_image}) {
    if (image == nullptr) continue;
    size += image->size_bytes();
    room += image->json().size();
  }

  Bytes header;
  header.reserve(room);
  pack(header, static_cast<std::uint8_t>(event_of(before, after)));
  pack(header, static_cast<std::uint8_t>(cause));
  pack(header, static_cast<std::uint32_t>(size));
  JsonWriter members(std::move(header));
  write_item(members.key("Keys"), key);
  if (new_image != nullptr) members.raw("NewImage", new_image->json());
  if (old_image != nullptr) members.raw("OldImage", old_image->json());
  return std::move(members).take();
}

RecordWriter::RecordWriter(const Stream& stream, ShardNumber shard, std::string_view region)
    : shard_(shard), event_id_prefix_(sha256_of(stream.table.text()).substr(0, 8)) {
  JsonWriter source;
  source.string("eventVersion", "1.1");
  source.string("eventSource", "aws:dynamodb");
  source.string("awsRegion", region);
  source_members_ = std::move(source).take();

  JsonWriter view;
  view.string("StreamViewType", stream_view_types.name_of(stream.view));
  view_member_ = std::move(view).take();
}

void RecordWriter::write(JsonWriter& out, const StoredRecord& record) const {
  Unpacker stored(record.value);
  const auto event = stored.take<std::uint8_t>();
  const auto cause = Cause{stored.take<std::uint8_t>()};
  const auto size = stored.take<std::uint32_t>();
  Bytes event_id = event_id_prefix_;
  pack(event_id, record.position.micros);

  out.object([&] {
    out.string("eventID", to_hex(event_id));
    out.raw(event_members.at(event));
    out.raw(source_members_);
    out.object("dynamodb", [&] {
      out.timestamp("ApproximateCreationDateTime",
                    std::chrono::floor<std::chrono::seconds>(record.position.time()));
      out.raw(stored.rest());
      out.string("SequenceNumber", sequence_number(record.position, shard_));
      out.integer("SizeBytes", size);
      out.raw(view_member_);
    });
    if (cause == Cause::Expiry) {
      out.raw("userIdentity", R"({"PrincipalId":"dynamodb.amazonaws.com","Type":"Service"})");
    }
  });
}

}  // namespace freshet::engine
