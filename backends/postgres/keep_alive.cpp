#include "postgres/keep_alive.hpp"

namespace freshet::postgres {
namespace {

constexpr std::chrono::seconds signal_interval(1);
constexpr std::chrono::seconds signal_timeout(10);
// No request takes this long, so the transaction's own thread must be stuck. Its locks should go.
constexpr std::chrono::minutes longest_silence(5);

}  // namespace

KeepAlive::Pause::Pause(KeepAlive& keep_alive, Connection& connection) : keep_alive_(keep_alive) {
  const Clock::time_point now = Clock::now();
  const Lock lock(keep_alive.mutex_);
  entry_ = keep_alive.entries_.insert(keep_alive.entries_.end(), {&connection, now, now});
}

KeepAlive::Pause::~Pause() {
  Lock lock(keep_alive_.mutex_);
  while (entry_->in_use) lock.wait(keep_alive_.released_);
  keep_alive_.entries_.erase(entry_);
}

KeepAlive::~KeepAlive() {
  const Lock lock(mutex_);
  stopping_ = true;
  stop_.notify_one();
}

KeepAlive::Entry* KeepAlive::next_due() {
  Lock lock(mutex_);
  while (!stopping_) {
    const Clock::time_point now = Clock::now();
    for (Entry& entry : entries_) {
      if (now - entry.last_heard < signal_interval || now - entry.silent_since > longest_silence)
        continue;
      entry.in_use = true;
      return &entry;
    }
    lock.wait_until(stop_, now + signal_interval);
  }
  return nullptr;
}

void KeepAlive::run() {
  while (Entry* entry = next_due()) {
    try {
      entry->connection->run("SELECT", signal_timeout);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
      // Whatever ended the transaction will fail its next statement too.
    }
    const Lock lock(mutex_);
    entry->last_heard = Clock::now();
    entry->in_use = false;
    released_.notify_all();
  }
}

}  // namespace freshet::postgres
