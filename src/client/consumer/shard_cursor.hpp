#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/consumer/stream_listing.hpp"
#include "client/sdk/api_client.hpp"

namespace freshet::client {

// Throws CallError if the shard is gone.
std::string latest_iterator(ApiClient&, std::string_view stream_arn, const Shard&);

// Where to start: at the iterator if there is one, else after the sequence number if there is one,
// else at the shard's first record since `not_before`.
struct ShardStart {
  std::string stream_arn;
  Shard shard;
  std::string sequence_number;
  std::string iterator;
  Instant not_before;
};

Instant creation_time_of(JsonView record);

// A place in one shard that outlasts expired iterators and trimming.
class ShardCursor {
 public:
  ShardCursor(ApiClient& api, ShardStart start) : api_(api), place_(std::move(start)) {}

  // Reads a page. False if the shard is gone.
  bool advance();
  // That page's records, until the next call.
  const std::vector<JsonView>& records() const { return records_; }
  // Whether the server had nothing more to give just now.
  bool is_idle() const { return idle_; }
  bool at_end() const { return at_end_; }
  // Of the last record read.
  const std::string& sequence_number() const { return place_.sequence_number; }

 private:
  void read();
  std::string seek();

  ApiClient& api_;
  ShardStart place_;
  std::optional<JsonDocument> page_;
  std::vector<JsonView> records_;
  bool trimmed_ = false;
  bool passing_old_records_ = false;
  bool idle_ = false;
  bool at_end_ = false;
};

}  // namespace freshet::client
