#include "engine/write/committer.hpp"

namespace freshet::engine {
namespace {

constexpr std::size_t max_queued_requests = 8192;
// Each item's old image is read at once, so this bounds a group's memory too.
constexpr std::size_t max_group_items = 256;

}  // namespace

Committer::~Committer() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void Committer::submit(QueuedWrite write) {
  std::unique_lock lock(mutex_);
  if (queue_.size() == max_queued_requests) {
    lock.unlock();
    const ApiError full(ErrorCode::Throttling, "Too many writes are waiting; try again");
    write.done(write.request, std::make_exception_ptr(full));
    return;
  }
  queue_.push_back(std::move(write));
  lock.unlock();
  wake_.notify_one();
}

bool Committer::fill(std::vector<QueuedWrite>& group) {
  std::size_t items = 0;
  for (const QueuedWrite& write : group) items += write.request.writes.size();

  std::unique_lock lock(mutex_);
  wake_.wait(lock, [&] { return stopping_ || !queue_.empty() || !group.empty(); });
  for (; !queue_.empty() && items < max_group_items; queue_.pop_front()) {
    items += queue_.front().request.writes.size();
    group.push_back(std::move(queue_.front()));
  }
  return !group.empty();
}

void Committer::run() {
  for (std::vector<QueuedWrite> group; fill(group);)
    group = commit_group(context_, std::move(group));
}

}  // namespace freshet::engine
