#pragma once

#include <cstdint>

#include "storage/store.hpp"

namespace freshet::engine {

// Throws storage::Error if the row is missing or damaged: a guess could issue a number twice.
std::int64_t counter_in(const storage::RowKey&, const std::optional<Bytes>& value);

// A snapshot's time as the engine counts it: the database's clock plus the stored offset.
struct TimedSnapshot : storage::Snapshot {
  Instant now;
};

storage::Read with_clock(storage::Read);
// Takes the snapshot of a read that came from with_clock().
TimedSnapshot timed(storage::Snapshot);

}  // namespace freshet::engine
