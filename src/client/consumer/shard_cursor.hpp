#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/time.hpp"
#include "client/consumer/stream_listing.hpp"
#include "client/sdk/api_client.hpp"
#include "client/sdk/json.hpp"

namespace freshet::client {

// An iterator just past the shard's newest record. Throws CallError if the shard is gone.
std::string latest_iterator(ApiClient& api, std::string_view stream_arn, const Shard& shard);

// The number of the shard's newest record, found by reading them all. Empty if it has none.
std::string last_sequence_number(ApiClient& api, const std::string& stream_arn, const Shard& shard);

// Where to start: at the iterator if there is one, else after the sequence number if there is one,
// else at the shard's first record since `not_before`.
struct ShardStart {
  std::string stream_arn;
  Shard shard;
  std::string sequence_number;
  std::string iterator;
  Instant not_before;
};

// These take a record from the GetRecords of either service. The time is to the second.
std::string sequence_number_of(const Json& record);
Instant creation_time_of(const Json& record);

// A place in one shard that outlasts expired iterators and trimming.
class ShardCursor {
 public:
  ShardCursor(ApiClient& api, ShardStart start) : api_(api), place_(std::move(start)) {}

  // The next page of records, which may be empty. Nullopt if the shard is gone.
  std::optional<std::vector<Json>> next_page();
  // Whether the server had nothing more to give just now.
  bool is_idle() const { return idle_; }
  // Whether the shard is closed, and all of it has been read.
  bool at_end() const { return at_end_; }
  // The last record that was read.
  const std::string& sequence_number() const { return place_.sequence_number; }

 private:
  std::vector<Json> read();
  std::string seek();

  ApiClient& api_;
  ShardStart place_;
  bool trimmed_ = false;
  bool passing_old_records_ = false;
  bool idle_ = false;
  bool at_end_ = false;
};

}  // namespace freshet::client
