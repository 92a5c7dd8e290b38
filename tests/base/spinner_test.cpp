#include "base/spinner.hpp"

#include <doctest/doctest.h>

namespace freshet::testing {
namespace {

using namespace std::chrono_literals;

struct SteppedClock : std::chrono::steady_clock {
  static time_point now() { return present; }

  static inline time_point present;
};

struct Spinning {
  // Spins with searches that each take `step`, and returns how many it made.
  int searches(SteppedClock::duration step, int first_to_find = 0) {
    int count = 0;
    const bool found = spinner.spin_until([&] {
      SteppedClock::present += step;
      return ++count == first_to_find;
    });
    CHECK(found == (first_to_find != 0 && count == first_to_find));
    return count;
  }

  void check_rests_for(SteppedClock::duration rest) {
    SteppedClock::present += rest - 1us;
    CHECK(searches(1us, 1) == 0);
    SteppedClock::present += 1us;
    CHECK(searches(1us, 1) == 1);
  }

  Spinner<SteppedClock> spinner;
};

TEST_CASE_FIXTURE(Spinning, "a spinner that finds work in time never rests") {
  for (int spin = 0; spin < 3; ++spin) CHECK(searches(100us, 5) == 5);
}

TEST_CASE_FIXTURE(Spinning, "a spinner gives up, and rests for ten times as long as it spun") {
  CHECK(searches(100us) == 6);
  check_rests_for(6ms);
}

TEST_CASE_FIXTURE(Spinning, "a spinner that loses its core rests for longer, up to a second") {
  CHECK(searches(4ms, 2) == 1);
  check_rests_for(40ms);
  CHECK(searches(1h, 2) == 1);
  check_rests_for(1s);
}

}  // namespace
}  // namespace freshet::testing
