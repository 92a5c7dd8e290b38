#include "base/time.hpp"

#include <fmt/chrono.h>

namespace freshet {

Instant wall_clock_now() { return std::chrono::floor<Duration>(std::chrono::system_clock::now()); }

std::string format_timestamp(Instant instant) {
  const auto second = std::chrono::floor<std::chrono::seconds>(instant);
  const auto millis = std::chrono::floor<std::chrono::milliseconds>(instant - second);
  return fmt::format("{:%FT%T}.{:03}", fmt::gmtime(second.time_since_epoch().count()),
                     millis.count());
}

}  // namespace freshet
