// What the GetShardIterator of DynamoDB Streams shares with Kinesis's.
#pragma once

#include <algorithm>

#include "api/protocol/fields.hpp"
#include "engine/streams/streams.hpp"

namespace freshet::api {

using IteratorType = engine::IteratorRequest::Type;

inline constexpr auto iterator_types = enum_names<IteratorType>({
    {IteratorType::AfterSequenceNumber, "AFTER_SEQUENCE_NUMBER"},
    {IteratorType::Latest, "LATEST"},
    {IteratorType::AtSequenceNumber, "AT_SEQUENCE_NUMBER"},
    {IteratorType::TrimHorizon, "TRIM_HORIZON"},
    {IteratorType::AtTimestamp, "AT_TIMESTAMP"},
});

inline Instant read_timestamp(const Fields& in) {
  // The timestamp is clamped, far beyond any record's, so that its microseconds fit an integer.
  const std::chrono::duration<double> seconds(
      std::clamp(in.optional_real("Timestamp").value_or(0), 0.0, 1e12));
  return Instant(std::chrono::round<Duration>(seconds));
}

}  // namespace freshet::api
