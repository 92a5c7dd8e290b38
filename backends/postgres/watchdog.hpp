#pragma once

#include <chrono>
#include <condition_variable>
#include <list>
#include <thread>

#include "base/mutex.hpp"

namespace freshet::postgres {

// Puts a time limit on calls that block on a socket, by shutting the socket down when it passes.
// libpqxx would otherwise wait for ever on a frozen server, whose kernel still answers keepalives.
//
// Safe to share between threads. A call that ends in time does not usually wake its thread.
class Watchdog {
  using Clock = std::chrono::steady_clock;

  struct Deadline {
    int socket;
    Clock::time_point time;
    bool has_passed = false;
  };

 public:
  // Shuts `socket` down if this object still exists after `timeout`. The socket must outlive it.
  class Watch {
   public:
    Watch(Watchdog& watchdog, int socket, std::chrono::milliseconds timeout);
    Watch(const Watch&) = delete;
    ~Watch();

    bool has_timed_out() const;

   private:
    Watchdog& watchdog_;
    std::list<Deadline>::iterator deadline_;
  };

  Watchdog() = default;
  Watchdog(const Watchdog&) = delete;
  ~Watchdog();

 private:
  void patrol();

  Mutex mutex_;
  std::condition_variable changed_;
  std::list<Deadline> deadlines_ GUARDED_BY(mutex_);
  Clock::time_point next_patrol_ GUARDED_BY(mutex_) = Clock::time_point::max();
  bool stopping_ GUARDED_BY(mutex_) = false;
  std::jthread thread_{[this] { patrol(); }};
};

}  // namespace freshet::postgres
