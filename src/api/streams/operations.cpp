#include <algorithm>
#include <array>

#include "api/protocol/faults.hpp"
#include "api/protocol/names.hpp"
#include "api/routes.hpp"
#include "api/streams/iterator_fields.hpp"
#include "api/streams/record_json.hpp"
#include "api/tables/table_json.hpp"
#include "engine/engine.hpp"
#include "model/wording/streams.hpp"

namespace freshet::api {
namespace {

enum class ShardFilterType { ChildShards };

constexpr auto shard_filter_types =
    enum_names<ShardFilterType>({{ShardFilterType::ChildShards, "CHILD_SHARDS"}});
constexpr auto stream_statuses = enum_names<engine::StreamStatus>({
    {engine::StreamStatus::Enabling, "ENABLING"},
    {engine::StreamStatus::Enabled, "ENABLED"},
    {engine::StreamStatus::Disabling, "DISABLING"},
    {engine::StreamStatus::Disabled, "DISABLED"},
});

// Each operation has its own words for a limit that is too high.
template <class TooHigh>
std::size_t read_limit(const Fields& in, std::int64_t max, const TooHigh& too_high) {
  const std::int64_t limit = in.optional_integer("Limit", {.min = 1}).value_or(max);
  if (limit > max) throw too_high(max);
  return static_cast<std::size_t>(limit);
}

void write_identity(JsonWriter& out, const StreamArn& stream) {
  out.string("StreamArn", stream.text());
  out.string("StreamLabel", stream.label.text());
  out.string("TableName", stream.table.text());
}

Answer list_streams(const Fields& body, const Call& call) {
  const Fields in = body.worded(Wording::WithoutValue);
  std::optional<TableName> table;
  if (in.has("TableName")) table = table_name(in, call.caller(), NameReport::PatternThenLength);
  const std::size_t limit = read_limit(in, 100, wording::too_many_streams_asked);
  std::optional<StreamArn> after;
  if (in.has("ExclusiveStartStreamArn")) after = stream_arn(in, "ExclusiveStartStreamArn");

  const auto streams = call.engine().streams().list(call.caller(), table, after, limit);
  return body_of([&](JsonWriter& out) {
    out.array("Streams", [&] {
      for (const StreamArn& stream : streams) out.object([&] { write_identity(out, stream); });
    });
    // AWS does not look ahead, so a full last page has this too.
    if (streams.size() == limit) out.string("LastEvaluatedStreamArn", streams.back().text());
  });
}

std::optional<ShardId> read_parent(const Fields& in) {
  const std::optional<Fields> filter = in.optional_object("ShardFilter");
  if (!filter) return std::nullopt;
  filter->choice("Type", shard_filter_types);
  filter->require("ShardId");
  return optional_shard_id(*filter, "ShardId");
}

void write_shard(JsonWriter& out, const engine::ShardDescription& shard) {
  out.string("ShardId", shard.id.text());
  if (shard.parent) out.string("ParentShardId", shard.parent->text());
  out.object("SequenceNumberRange", [&] {
    out.string("StartingSequenceNumber", shard.starting_sequence_number);
    if (shard.ending_sequence_number) {
      out.string("EndingSequenceNumber", *shard.ending_sequence_number);
    }
  });
}

Answer describe_stream(const Fields& body, const Call& call) {
  const Fields in = body.worded(Wording::WithoutValue);
  const engine::ShardListing listing{
      .after = optional_shard_id(in, "ExclusiveStartShardId").value_or(ShardId()),
      .children_of = read_parent(in),
      .limit = read_limit(in, 100, wording::too_many_shards_asked)};
  const StreamArn arn = stream_arn(in, "StreamArn");

  const auto stream = call.engine().streams().describe(call.caller(), arn, listing);
  return body_of([&](JsonWriter& out) {
    out.object("StreamDescription", [&] {
      write_identity(out, arn);
      out.string("StreamStatus", stream_statuses.name_of(stream.status));
      out.string("StreamViewType", engine::stream_view_types.name_of(stream.view));
      out.timestamp("CreationRequestDateTime", stream.created_at);
      write_key_schema(out, stream.key);
      out.array("Shards", [&] {
        for (const auto& shard : stream.shards) out.object([&] { write_shard(out, shard); });
      });
      if (stream.more_shards) out.string("LastEvaluatedShardId", stream.shards.back().id.text());
    });
  });
}

void expect_only_if(bool wanted, const Fields& in, std::string_view member) {
  if (wanted == in.has(member)) return;
  throw wanted ? wording::iterator_needs_member(member)
               : wording::iterator_has_needless_member(member);
}

Answer get_shard_iterator(const Fields& body, const Call& call) {
  const Fields in = body.worded(Wording::WithoutValue);
  in.require("ShardId");
  engine::IteratorRequest request{
      .shard = optional_shard_id(in, "ShardId").value_or(ShardId()),
      .type = in.choice("ShardIteratorType", iterator_types),
      .sequence_number =
          std::string(in.optional_string("SequenceNumber", {.min = 21, .max = 40}).value_or("")),
      .timestamp = read_timestamp(in)};
  request.stream = stream_arn(in, "StreamArn");
  expect_only_if(request.type == IteratorType::AtSequenceNumber ||
                     request.type == IteratorType::AfterSequenceNumber,
                 in, "SequenceNumber");
  expect_only_if(request.type == IteratorType::AtTimestamp, in, "Timestamp");

  const std::string iterator = call.engine().streams().iterator(call.caller(), request);
  return body_of([&](JsonWriter& out) { out.string("ShardIterator", iterator); });
}

Answer get_records(const Fields& body, const Call& call) {
  const Fields in = body.worded(Wording::WithoutValue);
  const std::string_view iterator = in.string("ShardIterator", {.min = 1, .max = 2048});
  std::size_t limit = read_limit(in, 1000, wording::too_many_records_asked);
  if (!call.is_observer() && call.faults().take_empty_page(call.caller().account, in.json()))
    limit = 0;

  const engine::RecordPage page =
      call.engine().streams().records(call.caller(), iterator, limit, call.is_observer());
  if (call.touches() != nullptr) {
    call.touches()->push_back({.table = engine::table_of_iterator(iterator),
                               .items_read = page.records.size(),
                               .items_returned = page.records.size()});
  }
  Body answer = body_of([&](JsonWriter& out) {
    // This goes first, so that the buffer grows only once, for the records.
    if (page.next_iterator) out.string("NextShardIterator", *page.next_iterator);
    write_records(out, page, call.caller().region);
  });
  // Without this mark, the page would look just like that of a reader that has caught up.
  if (page.is_withheld) answer.fault = "EmptyPages";
  return answer;
}

constexpr auto all_stream_routes = std::to_array<Route>({
    {"DescribeStream", describe_stream, Work::ShortRead},
    {"GetRecords", get_records, Work::ShortRead},
    {"GetShardIterator", get_shard_iterator, Work::ShortRead},
    {"ListStreams", list_streams, Work::ShortRead},
});

}  // namespace

std::span<const Route> stream_routes() { return all_stream_routes; }

}  // namespace freshet::api
