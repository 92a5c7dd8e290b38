#pragma once

#include <condition_variable>
#include <cstdint>

#include "base/mutex.hpp"

namespace freshet::sqlite {

// Grants the lock in order of arrival. With a plain mutex, a job that locks again at once could
// keep the committer waiting for as long as it has work, and the committer could starve the job.
class FairMutex {
 public:
  void lock() {
    Lock lock(mutex_);
    const std::uint64_t ticket = next_ticket_++;
    while (serving_ != ticket) lock.wait(unlocked_);
  }

  bool try_lock() {
    const Lock lock(mutex_);
    const bool is_free = serving_ == next_ticket_;
    if (is_free) ++next_ticket_;
    return is_free;
  }

  void unlock() {
    {
      const Lock lock(mutex_);
      ++serving_;
    }
    unlocked_.notify_all();
  }

 private:
  Mutex mutex_;
  std::condition_variable unlocked_;
  std::uint64_t next_ticket_ GUARDED_BY(mutex_) = 0;
  std::uint64_t serving_ GUARDED_BY(mutex_) = 0;
};

}  // namespace freshet::sqlite
