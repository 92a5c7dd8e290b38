#pragma once

#include <algorithm>
#include <chrono>
#include <exception>
#include <memory>
#include <stop_token>

#include "base/time.hpp"

namespace freshet::client {

// Unwinds a thread whose work is no longer wanted.
struct Stopped : std::exception {
  const char* what() const noexcept override { return "interrupted"; }
};

void throw_if_stopped(const std::stop_token& stop);
// Sleeps for the duration, but throws Stopped as soon as a stop is requested.
void pause(Duration duration, const std::stop_token& stop);

// Exponential back-off: each delay is twice the last, from 100 ms up to a limit.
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
  struct Watcher;

  std::stop_source source_;
  std::unique_ptr<Watcher> watcher_;
};

}  // namespace freshet::client
