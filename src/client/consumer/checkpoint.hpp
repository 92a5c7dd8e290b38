#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/descriptor.hpp"

namespace freshet::client {

struct ShardProgress {
  // The last record that was dealt with. Empty before the first.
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

  // Throws std::runtime_error, which says what is wrong with the text.
  static Checkpoint parse(std::string_view text);
  std::string json() const;
  bool operator==(const Checkpoint&) const = default;
};

// A checkpoint on disk, which one process at a time may use.
class CheckpointFile {
 public:
  // Locks and reads the file, which must be absent, empty or a checkpoint of this table. Otherwise
  // it throws std::runtime_error, and leaves the file as it is.
  CheckpointFile(const std::string& path, std::string_view table);

  // What the file held when it was opened.
  const std::optional<Checkpoint>& found() const { return found_; }
  // Whenever the process dies, the file holds a whole checkpoint: this one or an earlier one.
  void save(const Checkpoint& checkpoint) const;

 private:
  std::string path_;
  // The lock is on a separate file, because each save replaces the checkpoint file.
  Descriptor lock_;
  std::optional<Checkpoint> found_;
};

}  // namespace freshet::client
