#pragma once

#include <compare>
#include <cstdint>

#include "base/time.hpp"

namespace freshet::engine {

// A place in a table's history. It orders records, and dates them to the microsecond.
struct Position {
  std::int64_t micros = 0;

  static Position at(Instant instant) { return {micros_of(instant)}; }
  Instant time() const { return instant_at(micros); }
  Position next() const { return {micros + 1}; }
  Position previous() const { return {micros - 1}; }
  auto operator<=>(const Position&) const = default;
};

// Numbers a table's shards, across all of its streams, and never repeats.
using ShardNumber = std::uint64_t;

// Numbers a table's indexes, and its index of expiry times. One that is added again gets a new id.
using IndexId = std::uint32_t;

}  // namespace freshet::engine
