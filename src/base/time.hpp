#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace freshet {

using Duration = std::chrono::microseconds;
using Instant = std::chrono::sys_time<Duration>;

constexpr std::int64_t micros_of(Instant instant) { return instant.time_since_epoch().count(); }
constexpr Instant instant_at(std::int64_t micros) { return Instant(Duration(micros)); }
constexpr double epoch_seconds(Instant instant) {
  return std::chrono::duration<double>(instant.time_since_epoch()).count();
}

// The machine's clock. The engine never reads it: its time comes from the store.
Instant wall_clock_now();

// UTC, as YYYY-MM-DDThh:mm:ss.sss.
std::string format_timestamp(Instant instant);

}  // namespace freshet
