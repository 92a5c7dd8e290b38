#include "client/consumer/stream_listing.hpp"

#include <algorithm>
#include <utility>

#include "client/sdk/json_path.hpp"

namespace freshet::client {
namespace {

Shard shard_from(JsonView shard) {
  return {.id = std::string(require_at(shard, {"ShardId"}).text()),
          .parent_id = std::string(text_at(shard, {"ParentShardId"})),
          .starting_sequence_number = std::string(
              require_at(shard, {"SequenceNumberRange", "StartingSequenceNumber"}).text()),
          .closed = find_at(shard, {"SequenceNumberRange", "EndingSequenceNumber"}).has_value()};
}

StreamListing read_listing(ApiClient& api, std::string_view stream_arn) {
  StreamListing listing;
  std::string after;
  do {
    const JsonDocument answer = api.call_streams("DescribeStream", [&](JsonWriter& out) {
      out.string("StreamArn", stream_arn);
      if (!after.empty()) out.string("ExclusiveStartShardId", after);
    });
    const JsonView stream = require_at(answer.root(), {"StreamDescription"});
    // From the first page, so that every shard was there to be listed.
    if (after.empty()) listing.disabled = text_at(stream, {"StreamStatus"}) == "DISABLED";
    for (const JsonView shard : require_at(stream, {"Shards"})) {
      listing.shards.push_back(shard_from(shard));
    }
    after = text_at(stream, {"LastEvaluatedShardId"});
  } while (!after.empty());
  return listing;
}

std::vector<std::string> streams_of(ApiClient& api, std::string_view table) {
  std::vector<std::string> arns;
  std::string after;
  do {
    const JsonDocument answer = api.call_streams("ListStreams", [&](JsonWriter& out) {
      out.string("TableName", table);
      if (!after.empty()) out.string("ExclusiveStartStreamArn", after);
    });
    for (const JsonView stream : require_at(answer.root(), {"Streams"})) {
      arns.emplace_back(text_at(stream, {"StreamArn"}));
    }
    after = text_at(answer.root(), {"LastEvaluatedStreamArn"});
  } while (!after.empty());
  return arns;
}

}  // namespace

std::optional<StreamListing> list_shards(ApiClient& api, std::string_view stream_arn) {
  try {
    return read_listing(api, stream_arn);
  } catch (const CallError& error) {
    if (!error.is(ErrorCode::ResourceNotFound)) throw;
    return std::nullopt;
  }
}

std::string stream_after(ApiClient& api, std::string_view table, std::string_view stream_arn) {
  const auto description = api.describe_table(table);
  std::string next(description ? text_at(description->root(), {"Table", "LatestStreamArn"}) : "");
  if (stream_arn.empty()) return next;
  if (next == stream_arn) return "";
  // Other streams may have come and gone meanwhile. One table's ARNs sort by their time.
  for (std::string& arn : streams_of(api, table)) {
    if (arn > stream_arn && (next.empty() || arn < next)) next = std::move(arn);
  }
  return next;
}

std::vector<std::string> reconcile(Checkpoint& checkpoint, const StreamListing& listing) {
  auto unlisted = std::exchange(checkpoint.shards, {});
  for (const Shard& shard : listing.shards) {
    const auto known = unlisted.extract(shard.id);
    checkpoint.shards.try_emplace(shard.id, known ? known.mapped() : ShardProgress());
  }
  std::vector<std::string> lost;
  for (const auto& [id, progress] : unlisted) {
    if (!progress.finished) lost.push_back(id);
  }
  return lost;
}

std::vector<Shard> readable_shards(const Checkpoint& checkpoint, const StreamListing& listing) {
  const auto is_unfinished = [&](const std::string& id) {
    const auto found = checkpoint.shards.find(id);
    return found != checkpoint.shards.end() && !found->second.finished;
  };
  std::vector<Shard> readable;
  std::ranges::copy_if(listing.shards, std::back_inserter(readable), [&](const Shard& shard) {
    return is_unfinished(shard.id) && !is_unfinished(shard.parent_id);
  });
  return readable;
}

}  // namespace freshet::client
