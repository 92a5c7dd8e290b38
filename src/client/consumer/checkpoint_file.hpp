#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "client/consumer/checkpoint.hpp"
#include "client/descriptor.hpp"

namespace freshet::client {

// A checkpoint on disk, which one process at a time may use.
class CheckpointFile {
 public:
  // Throws one line, and leaves the file as it is, unless it is absent, empty or this table's.
  CheckpointFile(const std::string& path, std::string_view table);

  const std::optional<Checkpoint>& found() const { return found_; }
  // Whenever the process dies, the file holds a whole checkpoint: this one or an earlier one.
  void save(const Checkpoint&) const;

 private:
  std::string path_;
  // A file of its own, since each save replaces the other.
  Descriptor lock_;
  std::optional<Checkpoint> found_;
};

}  // namespace freshet::client
