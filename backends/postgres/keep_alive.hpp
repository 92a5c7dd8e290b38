#pragma once

#include <chrono>
#include <condition_variable>
#include <list>
#include <thread>

#include "base/mutex.hpp"
#include "postgres/connection.hpp"

namespace freshet::postgres {

// PostgreSQL ends a session that falls silent within a transaction, so that a frozen server cannot
// keep its locks. This speaks up for the transactions of a server that is only busy. A frozen one
// cannot, since this thread freezes with it. Safe to share between threads.
class KeepAlive {
  using Clock = std::chrono::steady_clock;

  struct Entry {
    Connection* connection;
    Clock::time_point silent_since;
    Clock::time_point last_heard;
    bool in_use = false;
  };

 public:
  // Lends a connection to the thread for as long as this object exists. Nothing else may use the
  // connection meanwhile.
  class Pause {
   public:
    Pause(KeepAlive& keep_alive, Connection& connection);
    Pause(const Pause&) = delete;
    // Waits if the thread is using the connection just now.
    ~Pause();

   private:
    KeepAlive& keep_alive_;
    std::list<Entry>::iterator entry_;
  };

  KeepAlive() = default;
  KeepAlive(const KeepAlive&) = delete;
  ~KeepAlive();

 private:
  void run();
  // Waits for an entry that has been silent for a while, and marks it in use. Null means stop.
  Entry* next_due();

  Mutex mutex_;
  std::condition_variable stop_;
  std::condition_variable released_;
  std::list<Entry> entries_ GUARDED_BY(mutex_);
  bool stopping_ GUARDED_BY(mutex_) = false;
  std::jthread thread_{[this] { run(); }};
};

}  // namespace freshet::postgres
