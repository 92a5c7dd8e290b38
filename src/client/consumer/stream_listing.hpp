#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/consumer/checkpoint.hpp"
#include "client/sdk/api_client.hpp"

namespace freshet::client {

struct Shard {
  std::string id;
  std::string parent_id;
  std::string starting_sequence_number;
  bool closed = false;
};

struct StreamListing {
  // A disabled stream gets no more shards.
  bool disabled = false;
  std::vector<Shard> shards;
};

// Nullopt if the stream is gone.
std::optional<StreamListing> list_shards(ApiClient& api, std::string_view stream_arn);

// The ARN of the stream that follows `stream_arn` or, if that is empty, of the table's latest.
// Empty if there is no such stream.
std::string stream_after(ApiClient& api, std::string_view table, std::string_view stream_arn);

// Adds the listing's new shards to the checkpoint and drops those that it no longer has.
// Returns the ids of those that were dropped unfinished.
std::vector<std::string> reconcile(Checkpoint& checkpoint, const StreamListing& listing);

// The unfinished shards that have no parent left to read. The checkpoint must be reconciled.
std::vector<Shard> readable_shards(const Checkpoint& checkpoint, const StreamListing& listing);

}  // namespace freshet::client
