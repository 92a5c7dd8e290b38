#pragma once

#include <algorithm>
#include <chrono>
#include <exception>
#include <stop_token>
#include <thread>

#include "base/time.hpp"

namespace freshet::client {

// Unwinds a thread whose work is no longer wanted.
struct Stopped : std::exception {
  const char* what() const noexcept override { return "interrupted"; }
};

void throw_if_stopped(const std::stop_token&);
// Throws Stopped as soon as a stop is requested.
void pause(Duration, const std::stop_token&);

// Waits that double, from 100 ms up to a limit.
class Backoff {
 public:
  explicit Backoff(Duration longest) : longest_(longest) {}

  Duration next() { return last_ = std::min(last_ * 2, longest_); }

 private:
  Duration longest_;
  Duration last_ = std::chrono::milliseconds(50);
};

// While it lives, SIGINT or SIGTERM requests a stop; the same signal again ends the process.
class StopOnSignal {
 public:
  StopOnSignal();
  ~StopOnSignal();

  std::stop_token token() const { return source_.get_token(); }

 private:
  std::stop_source source_;
  std::jthread watcher_;
};

}  // namespace freshet::client
