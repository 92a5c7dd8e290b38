#pragma once

#include <cstdint>

#include "storage/store.hpp"

namespace freshet::engine {

// Reads a counter's row. Throws storage::Damage if it is missing or damaged, since assuming a value
// could issue a number twice.
std::int64_t counter_in(const storage::RowKey& row, const std::optional<Bytes>& value);

// A snapshot's time as the engine counts it: the database's clock plus the stored offset.
struct TimedSnapshot : storage::Snapshot {
  Instant now;
};

// Adds the row of the clock's offset to a read.
storage::Read with_clock(storage::Read read);
// Takes the snapshot of a read that came from with_clock().
TimedSnapshot timed(storage::Snapshot snapshot);

}  // namespace freshet::engine
