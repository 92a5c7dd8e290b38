#pragma once

#include <functional>
#include <mutex>

#include "client/consumer/checkpoint.hpp"

namespace freshet::client {

// The checkpoint that a consumer's threads share. Every change is saved before it returns.
class Progress {
 public:
  using Save = std::function<void(const Checkpoint&)>;

  Progress(Checkpoint initial, Save save) : current_(std::move(initial)), save_(std::move(save)) {}

  Checkpoint snapshot() const {
    const std::scoped_lock lock(mutex_);
    return current_;
  }

  void change(const std::function<void(Checkpoint&)>& edit) {
    const std::scoped_lock lock(mutex_);
    const Checkpoint before = current_;
    edit(current_);
    if (current_ != before) save_(current_);
  }

 private:
  mutable std::mutex mutex_;
  Checkpoint current_;
  Save save_;
};

}  // namespace freshet::client
