#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

namespace freshet {

// Keeps a thread awake for work that is about to arrive. Waking a sleeping core can take longer
// than a whole request, above all on a virtual machine. It earns its place on the benchmark's row
// "PutItem, one connection". Each thread needs its own.
template <class Clock = std::chrono::steady_clock>
class Spinner {
 public:
  // Calls `finds_work` until that returns true. False means that the thread should sleep instead.
  template <class Search>
  bool spin_until(Search finds_work) {
    const auto began = Clock::now();
    if (began < rests_until_) return false;
    while (!finds_work()) {
      std::this_thread::yield();
      const auto now = Clock::now();
      if (now - began > longest_spin) {
        rests_until_ = now + std::min((now - began) * rest_factor, longest_rest);
        return false;
      }
    }
    return true;
  }

 private:
  using Duration = typename Clock::duration;

  static constexpr Duration longest_spin = std::chrono::microseconds(500);
  // A spin that fails is followed by a rest this many times as long. That bounds what is lost when
  // clients are slow, or when another program keeps the core that was yielded to it.
  static constexpr int rest_factor = 10;
  static constexpr Duration longest_rest = std::chrono::seconds(1);

  typename Clock::time_point rests_until_;
};

}  // namespace freshet
