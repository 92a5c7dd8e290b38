#pragma once

#include <condition_variable>
#include <deque>
#include <thread>
#include <vector>

#include "base/mutex.hpp"
#include "base/spinner.hpp"
#include "engine/write/write_request.hpp"

namespace freshet::engine {

struct Context;

struct QueuedWrite {
  WriteRequest request;
  WriteCallback done;
  // How often it was planned against a cached table that turned out to have changed.
  int stale_attempts = 0;
  // Its verdict is one of these, which stands only if its group commits.
  std::optional<WriteResult> result;
  std::exception_ptr failure;
};

// A thread that commits whatever is queued. There is no timer: a group is simply the writes that
// arrived during the last commit, so a lone writer never waits and many share one sync.
class Committer {
 public:
  explicit Committer(Context& context);
  // Finishes what is queued.
  ~Committer();

  // Never waits. If the queue is full, the write fails at once with ThrottlingException.
  void submit(QueuedWrite write);

 private:
  // Takes the write only if there is room for it.
  bool try_queue(QueuedWrite& write);
  bool has_queued();
  void run();
  // Waits for work, and tops the group up with it. False once there will be no more.
  bool fill(std::vector<QueuedWrite>& group);

  Context& context_;
  Mutex mutex_;
  std::condition_variable wake_;
  std::deque<QueuedWrite> queue_ GUARDED_BY(mutex_);
  bool stopping_ GUARDED_BY(mutex_) = false;
  // Only the thread uses this. Its room is reserved, so that filling it cannot run out of memory.
  std::vector<QueuedWrite> group_;
  Spinner<> spinner_;
  std::thread thread_;
};

}  // namespace freshet::engine
