#include "postgres/watchdog.hpp"

#include <algorithm>

#include <sys/socket.h>

namespace freshet::postgres {

Watchdog::Watch::Watch(Watchdog& watchdog, int socket, std::chrono::milliseconds timeout)
    : watchdog_(watchdog) {
  const Clock::time_point time = Clock::now() + timeout;
  const Lock lock(watchdog.mutex_);
  deadline_ = watchdog.deadlines_.insert(watchdog.deadlines_.end(), {socket, time});
  // A patrol that an earlier call asked for will find this deadline too.
  if (time < watchdog.next_patrol_) {
    watchdog.next_patrol_ = time;
    watchdog.changed_.notify_one();
  }
}

Watchdog::Watch::~Watch() {
  const Lock lock(watchdog_.mutex_);
  watchdog_.deadlines_.erase(deadline_);
}

bool Watchdog::Watch::has_timed_out() const {
  const Lock lock(watchdog_.mutex_);
  return deadline_->has_passed;
}

Watchdog::~Watchdog() {
  const Lock lock(mutex_);
  stopping_ = true;
  changed_.notify_one();
}

void Watchdog::patrol() {
  Lock lock(mutex_);
  while (!stopping_) {
    const Clock::time_point now = Clock::now();
    if (now < next_patrol_) {
      lock.wait_until(changed_, next_patrol_);
      continue;
    }
    next_patrol_ = Clock::time_point::max();
    for (Deadline& deadline : deadlines_) {
      if (deadline.time <= now) {
        deadline.has_passed = true;
        ::shutdown(deadline.socket, SHUT_RDWR);
      } else {
        next_patrol_ = std::min(next_patrol_, deadline.time);
      }
    }
  }
}

}  // namespace freshet::postgres
