#pragma once

#include <string>

#include "engine/format/position.hpp"
#include "model/ids.hpp"

namespace freshet::engine {

// An iterator holds all that a read needs, so it works on any server and after a restart. It names
// no account: its stream is looked up among the caller's, and must belong to this table id.
struct ShardIterator {
  TableName table_name;
  StreamLabel stream;
  TableId table;
  ShardId shard;
  ShardNumber shard_number = 0;
  // It reads the records above this position.
  Position after;
  Instant issued;

  std::string encode() const;
  // Throws ValidationException unless encode() made the text.
  static ShardIterator decode(std::string_view text);

  bool operator==(const ShardIterator&) const = default;
};

}  // namespace freshet::engine
