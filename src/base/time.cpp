#include "base/time.hpp"

#include <fmt/core.h>

namespace freshet {

Instant wall_clock_now() { return std::chrono::floor<Duration>(std::chrono::system_clock::now()); }

std::string format_timestamp(Instant instant) {
  using namespace std::chrono;
  const auto midnight = floor<days>(instant);
  const year_month_day date(midnight);
  const hh_mm_ss time(floor<milliseconds>(instant - midnight));
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     time.hours().count(), time.minutes().count(), time.seconds().count(),
                     time.subseconds().count());
}

}  // namespace freshet
