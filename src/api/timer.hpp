#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

#include "base/time.hpp"

namespace freshet::api {

// Runs brief tasks later, by the real clock, on one thread that starts with the first of them.
class Timer {
 public:
  // The task must not throw or block. Destruction drops those that are not yet due.
  void after(Duration delay, std::function<void()> task);

 private:
  using Clock = std::chrono::steady_clock;

  void run(const std::stop_token&);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::multimap<Clock::time_point, std::function<void()>> tasks_;
  std::jthread thread_;
};

}  // namespace freshet::api
