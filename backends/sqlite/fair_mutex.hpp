#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace freshet::sqlite {

// Grants the lock in order of arrival. With std::mutex, a job that locks again at once could keep
// the committer waiting for as long as it has work, and the committer could starve the job.
class FairMutex {
 public:
  void lock() {
    std::unique_lock guard(mutex_);
    const std::uint64_t ticket = next_ticket_++;
    turn_.wait(guard, [&] { return serving_ == ticket; });
  }

  bool try_lock() {
    const std::lock_guard guard(mutex_);
    const bool is_free = serving_ == next_ticket_;
    if (is_free) ++next_ticket_;
    return is_free;
  }

  void unlock() {
    {
      const std::lock_guard guard(mutex_);
      ++serving_;
    }
    turn_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable turn_;
  std::uint64_t next_ticket_ = 0;
  std::uint64_t serving_ = 0;
};

}  // namespace freshet::sqlite
