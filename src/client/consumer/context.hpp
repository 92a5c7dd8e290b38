#pragma once

#include <atomic>
#include <functional>
#include <utility>

#include "base/mutex.hpp"
#include "client/consumer/checkpoint.hpp"
#include "client/consumer/consumer.hpp"
#include "client/consumer/sink.hpp"
#include "client/sdk/api_client.hpp"
#include "client/sdk/endpoint.hpp"

namespace freshet::client {

// The checkpoint that a consumer's threads share.
class Progress {
 public:
  using Save = std::function<void(const Checkpoint& checkpoint)>;

  Progress(Checkpoint initial, Save save) : current_(std::move(initial)), save_(std::move(save)) {}

  Checkpoint snapshot() const {
    const Lock lock(mutex_);
    return current_;
  }

  // Saves the edited checkpoint before it returns, unless the edit changed nothing.
  void change(const std::function<void(Checkpoint& checkpoint)>& edit) {
    const Lock lock(mutex_);
    const Checkpoint before = current_;
    edit(current_);
    if (current_ != before) save_(current_);
  }

 private:
  mutable Mutex mutex_;
  Checkpoint current_ GUARDED_BY(mutex_);
  const Save save_;
};

// What the threads of one consumer share.
struct ConsumerContext {
  const ConsumerOptions& options;
  Sink& sink;
  Endpoint endpoint;
  RetryPolicy retries;
  Progress progress;
  std::atomic<int> shards_being_read = 0;
};

}  // namespace freshet::client
