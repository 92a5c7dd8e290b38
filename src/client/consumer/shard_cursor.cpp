#include "client/consumer/shard_cursor.hpp"

#include <chrono>
#include <cstdint>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "client/consumer/kinesis_source.hpp"
#include "client/sdk/json.hpp"
#include "client/terminal.hpp"

namespace freshet::client {
namespace {

Json call_service_of(ApiClient& api, std::string_view stream_arn, std::string_view operation,
                     const Json& request) {
  return is_kinesis_source(stream_arn) ? api.call_kinesis(operation, request)
                                       : api.call_streams(operation, request);
}

std::string iterator_at(ApiClient& api, std::string_view stream_arn, const Shard& shard,
                        std::string_view type, std::string_view sequence_number = "") {
  const bool of_kinesis = is_kinesis_source(stream_arn);
  Json request{{of_kinesis ? "StreamARN" : "StreamArn", plain_arn(stream_arn)},
               {"ShardId", shard.id},
               {"ShardIteratorType", type}};
  if (!sequence_number.empty())
    request[of_kinesis ? "StartingSequenceNumber" : "SequenceNumber"] = sequence_number;
  const Json answer = call_service_of(api, stream_arn, "GetShardIterator", request);
  return text_at(require_at(answer, {"ShardIterator"}));
}

}  // namespace

std::string latest_iterator(ApiClient& api, std::string_view stream_arn, const Shard& shard) {
  return iterator_at(api, stream_arn, shard, "LATEST");
}

std::string last_sequence_number(ApiClient& api, const std::string& stream_arn,
                                 const Shard& shard) {
  ShardCursor cursor(api, {.stream_arn = stream_arn,
                           .shard = shard,
                           .iterator = iterator_at(api, stream_arn, shard, "TRIM_HORIZON")});
  while (cursor.next_page() && !cursor.is_idle() && !cursor.at_end()) continue;
  return cursor.sequence_number();
}

std::string sequence_number_of(const Json& record) {
  return text_at(require_at(record.contains("Data") ? record : require_at(record, {"dynamodb"}),
                            {"SequenceNumber"}));
}

Instant creation_time_of(const Json& record) {
  const Json& seconds = record.contains("Data")
                            ? require_at(record, {"ApproximateArrivalTimestamp"})
                            : require_at(record, {"dynamodb", "ApproximateCreationDateTime"});
  return Instant(std::chrono::seconds(seconds.is_number() ? seconds.get<std::int64_t>() : 0));
}

std::optional<std::vector<Json>> ShardCursor::next_page() {
  while (true) {
    const bool had_iterator = !place_.iterator.empty();
    try {
      if (!had_iterator) place_.iterator = seek();
      return read();
    } catch (const CallError& error) {
      if (error.is(ErrorCode::ResourceNotFound)) return std::nullopt;
      // Kinesis says this of a sequence number from before its stream was recreated.
      if (error.is(ErrorCode::InvalidArgument) && !list_shards(api_, place_.stream_arn))
        return std::nullopt;
      // A server that has lost its data may no longer recognise its own iterator.
      const bool stale =
          error.is(ErrorCode::ExpiredIterator) || (had_iterator && error.is(ErrorCode::Validation));
      if (error.is(ErrorCode::TrimmedDataAccess)) {
        notice(
            fmt::format("WARNING: records of {} were trimmed before they were read, and are "
                        "lost; going on from the oldest that remain",
                        place_.shard.id));
        trimmed_ = true;
      } else if (!stale) {
        throw;
      }
      place_.iterator.clear();
    }
  }
}

std::vector<Json> ShardCursor::read() {
  Json page =
      call_service_of(api_, place_.stream_arn, "GetRecords", {{"ShardIterator", place_.iterator}});
  idle_ = require_at(page, {"Records"}).empty() && !api_.last_was_injected();
  std::vector<Json> records;
  for (Json& record : page["Records"]) {
    place_.sequence_number = sequence_number_of(record);
    passing_old_records_ = passing_old_records_ && creation_time_of(record) < place_.not_before;
    if (!passing_old_records_) records.push_back(std::move(record));
    trimmed_ = false;
  }
  place_.iterator = text_at(page, {"NextShardIterator"});
  at_end_ = place_.iterator.empty();
  return records;
}

std::string ShardCursor::seek() {
  const auto at = [&](std::string_view type, std::string_view sequence_number) {
    return iterator_at(api_, place_.stream_arn, place_.shard, type, sequence_number);
  };
  const bool from_start = place_.sequence_number.empty();
  passing_old_records_ = passing_old_records_ || from_start;
  // TRIM_HORIZON skips trimmed records silently, so it is used only after warning of the loss.
  if (trimmed_) return at("TRIM_HORIZON", "");
  return from_start ? at("AT_SEQUENCE_NUMBER", place_.shard.starting_sequence_number)
                    : at("AFTER_SEQUENCE_NUMBER", place_.sequence_number);
}

}  // namespace freshet::client
