#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "engine/write/group_commit.hpp"

namespace freshet::engine {

// A thread that commits whatever is queued. There is no timer: a group is simply the writes that
// arrived during the last commit, so a lone writer never waits and many share one sync.
class Committer {
 public:
  explicit Committer(Context& context) : context_(context), thread_([this] { run(); }) {}
  // Finishes what is queued.
  ~Committer();

  // If the queue is full, the write fails at once with ThrottlingException.
  void submit(QueuedWrite);

 private:
  void run();
  // Waits for work, and tops the group up with it. False once there will be no more.
  bool fill(std::vector<QueuedWrite>& group);

  Context& context_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<QueuedWrite> queue_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace freshet::engine
