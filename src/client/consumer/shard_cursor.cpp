#include "client/consumer/shard_cursor.hpp"

#include <fmt/core.h>

#include "client/sdk/json_path.hpp"
#include "client/terminal.hpp"

namespace freshet::client {
namespace {

std::string iterator_at(ApiClient& api, std::string_view stream_arn, const Shard& shard,
                        std::string_view type, std::string_view sequence_number = "") {
  const JsonDocument answer = api.call_streams("GetShardIterator", [&](JsonWriter& out) {
    out.string("StreamArn", stream_arn);
    out.string("ShardId", shard.id);
    out.string("ShardIteratorType", type);
    if (!sequence_number.empty()) out.string("SequenceNumber", sequence_number);
  });
  return std::string(require_at(answer.root(), {"ShardIterator"}).text());
}

}  // namespace

std::string latest_iterator(ApiClient& api, std::string_view stream_arn, const Shard& shard) {
  return iterator_at(api, stream_arn, shard, "LATEST");
}

Instant creation_time_of(JsonView record) {
  const auto seconds = require_at(record, {"dynamodb", "ApproximateCreationDateTime"}).real();
  return Instant(std::chrono::seconds(static_cast<std::int64_t>(seconds.value_or(0))));
}

bool ShardCursor::advance() {
  while (true) {
    const bool had_iterator = !place_.iterator.empty();
    try {
      if (!had_iterator) place_.iterator = seek();
      read();
      return true;
    } catch (const CallError& error) {
      if (error.is(ErrorCode::ResourceNotFound)) return false;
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

void ShardCursor::read() {
  records_.clear();
  page_ = api_.call_streams("GetRecords",
                            [&](JsonWriter& out) { out.string("ShardIterator", place_.iterator); });
  const JsonView records = require_at(page_->root(), {"Records"});
  for (const JsonView record : records) {
    place_.sequence_number = require_at(record, {"dynamodb", "SequenceNumber"}).text();
    passing_old_records_ = passing_old_records_ && creation_time_of(record) < place_.not_before;
    if (!passing_old_records_) records_.push_back(record);
    trimmed_ = false;
  }
  place_.iterator = text_at(page_->root(), {"NextShardIterator"});
  idle_ = records.empty();
  at_end_ = place_.iterator.empty();
}

std::string ShardCursor::seek() {
  const auto at = [&](std::string_view type, std::string_view sequence_number) {
    return iterator_at(api_, place_.stream_arn, place_.shard, type, sequence_number);
  };
  const bool from_start = place_.sequence_number.empty();
  passing_old_records_ = passing_old_records_ || from_start;
  // TRIM_HORIZON passes over trimmed records in silence, so it is only for a loss already told.
  if (trimmed_) return at("TRIM_HORIZON", "");
  return from_start ? at("AT_SEQUENCE_NUMBER", place_.shard.starting_sequence_number)
                    : at("AFTER_SEQUENCE_NUMBER", place_.sequence_number);
}

}  // namespace freshet::client
