#pragma once

#include "base/json_writer.hpp"
#include "engine/format/catalog_rows.hpp"
#include "engine/txn/hot_tier.hpp"
#include "model/stored_item.hpp"

// A record is stored as its kind, its size, and the JSON of its key and images. The rest follows
// from its stream and position, so it is added when the record is read.
namespace freshet::engine {

enum class Cause : std::uint8_t { Request, Expiry };

// Either image may be null, for an item that is absent.
Bytes encode_record(StreamViewType, const Item& key, const StoredItem* before,
                    const StoredItem* after, Cause);

class RecordWriter {
 public:
  // At most this much is added to a record's stored bytes, with the longest region.
  static constexpr std::size_t max_envelope_bytes = 450;

  RecordWriter(const Stream&, ShardNumber, std::string_view region);

  void write(JsonWriter&, const StoredRecord&) const;

 private:
  ShardNumber shard_;
  std::string event_id_prefix_;
  std::string source_members_;
  std::string view_member_;
};

}  // namespace freshet::engine
