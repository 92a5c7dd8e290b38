#include "client/consumer/stream_listing.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include <nlohmann/json.hpp>

#include "client/consumer/kinesis_source.hpp"
#include "client/sdk/json.hpp"

namespace freshet::client {
namespace {

Shard shard_from(const Json& shard) {
  return {.id = text_at(require_at(shard, {"ShardId"})),
          .parent_id = text_at(shard, {"ParentShardId"}),
          .starting_sequence_number =
              text_at(require_at(shard, {"SequenceNumberRange", "StartingSequenceNumber"})),
          .closed = find_at(shard, {"SequenceNumberRange", "EndingSequenceNumber"}) != nullptr};
}

StreamListing read_listing(ApiClient& api, std::string_view stream_arn) {
  StreamListing listing;
  Json request{{"StreamArn", stream_arn}};
  for (bool first_page = true;; first_page = false) {
    const Json answer = api.call_streams("DescribeStream", request);
    const Json& stream = require_at(answer, {"StreamDescription"});
    // A stream that is disabled only by a later page may have gained shards since the first.
    if (first_page) listing.disabled = text_at(stream, {"StreamStatus"}) == "DISABLED";
    const Json& shards = require_at(stream, {"Shards"});
    for (const Json& shard : shards) listing.shards.push_back(shard_from(shard));
    const std::string last = text_at(stream, {"LastEvaluatedShardId"});
    if (last.empty()) return listing;
    request["ExclusiveStartShardId"] = last;
  }
}

std::optional<StreamListing> read_kinesis_listing(ApiClient& api, std::string_view stream_arn) {
  const std::optional<Json> shards = kinesis_shards(api, stream_arn);
  if (!shards) return std::nullopt;
  StreamListing listing;
  for (const Json& shard : *shards) listing.shards.push_back(shard_from(shard));
  return listing;
}

std::vector<std::string> streams_of(ApiClient& api, std::string_view table) {
  std::vector<std::string> arns;
  Json request{{"TableName", table}};
  while (true) {
    const Json answer = api.call_streams("ListStreams", request);
    const Json& streams = require_at(answer, {"Streams"});
    for (const Json& stream : streams) arns.push_back(text_at(stream, {"StreamArn"}));
    const std::string last = text_at(answer, {"LastEvaluatedStreamArn"});
    if (last.empty()) return arns;
    request["ExclusiveStartStreamArn"] = last;
  }
}

}  // namespace

std::optional<StreamListing> list_shards(ApiClient& api, std::string_view stream_arn) {
  try {
    if (is_kinesis_source(stream_arn)) return read_kinesis_listing(api, stream_arn);
    return read_listing(api, stream_arn);
  } catch (const CallError& error) {
    if (!error.is(ErrorCode::ResourceNotFound)) throw;
    return std::nullopt;
  }
}

std::string stream_after(ApiClient& api, std::string_view table, std::string_view stream_arn) {
  if (is_kinesis_source(table)) {
    const std::string current = current_kinesis_stream(api, table);
    return current == stream_arn ? "" : current;
  }
  const auto description = api.describe_table(table);
  std::string next = description ? text_at(*description, {"Table", "LatestStreamArn"}) : "";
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
