#pragma once

#include <cstdint>
#include <string_view>

#include "engine/format/position.hpp"
#include "engine/schema/description.hpp"
#include "model/stored_item.hpp"

// A record is stored as a header, then the JSON members "Keys", "NewImage" and "OldImage". The rest
// of what a reader sees follows from the record's stream and position.
namespace freshet::engine {

struct RecordHeader {
  static constexpr std::size_t encoded_bytes = 6;

  // Throws if `record` does not begin with a header.
  static RecordHeader decode(std::string_view record);

  Event event;
  Cause cause;
  // The size of the key and the images together, as DynamoDB counts it.
  std::uint32_t size_bytes;
};

struct StoredRecord {
  Position position;
  Bytes value;
};

// An image is null if the item was absent then. Only the images that `view` names are kept.
Bytes encode_record(StreamViewType view, const Item& key, const StoredItem* before,
                    const StoredItem* after, Cause cause);

}  // namespace freshet::engine
