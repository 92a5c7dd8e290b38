#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace freshet::client {

struct ShardProgress {
  // Of the last record that was dealt with; empty before the first.
  std::string sequence_number;
  bool finished = false;

  bool operator==(const ShardProgress&) const = default;
};

// How far a table's changes have been consumed.
struct Checkpoint {
  std::string table;
  // Empty while the table has no stream; the first to appear is then read from its start.
  std::string stream_arn;
  // Epoch seconds. LATEST has no sequence number to come back to, so a shard that was opened there
  // and has yielded nothing yet is read again from its start, passing over older records.
  std::int64_t not_before = 0;
  std::map<std::string, ShardProgress, std::less<>> shards;

  // Throws std::runtime_error with the fault.
  static Checkpoint parse(std::string_view json);
  std::string json() const;
  bool operator==(const Checkpoint&) const = default;
};

}  // namespace freshet::client
