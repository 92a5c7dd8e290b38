#include "engine/format/record.hpp"

#include "base/packing.hpp"
#include "model/value_json.hpp"

namespace freshet::engine {
namespace {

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

RecordHeader RecordHeader::decode(std::string_view record) {
  Unpacker in(record);
  return {.event = Event{in.take<std::uint8_t>()},
          .cause = Cause{in.take<std::uint8_t>()},
          .size_bytes = in.take<std::uint32_t>()};
}

}  // namespace freshet::engine
