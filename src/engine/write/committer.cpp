#include "engine/write/committer.hpp"

#include <algorithm>
#include <optional>

#include "engine/format/layout.hpp"
#include "engine/txn/transaction.hpp"
#include "engine/write/write_plan.hpp"
#include "engine/write/write_staging.hpp"

namespace freshet::engine {
namespace {

constexpr std::size_t max_queued_requests = 8192;
// A group reads all of its items' old images at once, so this bounds its memory too.
constexpr std::size_t max_group_items = 256;
constexpr std::size_t max_staged_bytes = std::size_t{16} << 20;

// How a request ends if its group commits.
struct Verdict {
  WriteResult result;
  std::exception_ptr failure;
};

// Locks every table that the group touches, and reads the items that it will change.
Transaction lock_and_read(Context& context, const std::vector<QueuedWrite>& group,
                          const std::vector<WritePlan>& plans) {
  std::vector<std::string> locks;
  std::vector<storage::RowKey> rows;
  for (std::size_t i = 0; i < group.size(); ++i) {
    for (const TablePtr& table : plans[i].tables.all()) {
      if (locks.empty() || locks.back() != table->id.text()) locks.push_back(table->id.text());
    }
    for (const WritePlan::Target& target : plans[i].targets) rows.push_back(target.row);
    if (const WriteRequest& request = group[i].request; request.token) {
      locks.emplace_back(layout::tokens_lock);
      rows.push_back(layout::token(request.owner, request.token->text));
    }
  }
  return {context, std::move(locks), std::move(rows)};
}

// Stages the request or refuses it. Nullopt if its plan rested on a table that has since changed.
std::optional<Verdict> stage_if_current(Transaction& txn, QueuedWrite& write, WritePlan plan) {
  const auto is_stale = [&](const TablePtr& cached) { return txn.confirm(cached) == nullptr; };
  // Counting rather than searching drops every stale table from the cache at once.
  if (std::ranges::count_if(plan.tables.all(), is_stale) != 0) {
    if (++write.stale_attempts < max_stale_attempts) return std::nullopt;
    return Verdict{.failure = std::make_exception_ptr(too_many_changes())};
  }
  try {
    return Verdict{.result = stage_request(txn, write.request, std::move(plan))};
  } catch (const ApiError&) {
    return Verdict{.failure = std::current_exception()};
  }
}

// Carries out the requests in order, in one transaction. One that gets no verdict must go again:
// its table had changed, or the transaction was full.
std::vector<std::optional<Verdict>> commit_together(Context& context,
                                                    std::vector<QueuedWrite>& group) {
  std::vector<WritePlan> plans;
  plans.reserve(group.size());
  for (const QueuedWrite& write : group) plans.push_back(plan_write(context, write.request));

  Transaction txn = lock_and_read(context, group, plans);
  std::vector<std::optional<Verdict>> verdicts(group.size());
  for (std::size_t i = 0; i < group.size() && txn.staged_bytes() < max_staged_bytes; ++i) {
    context.items_written += plans[i].targets.size();
    verdicts[i] = stage_if_current(txn, group[i], std::move(plans[i]));
  }
  txn.commit();
  context.observer.batch_committed(group.size());
  return verdicts;
}

// Commits the group, hands back its results, and returns the requests that must go again. Even a
// refusal waits for the commit, since it may rest on an earlier write in the group.
std::vector<QueuedWrite> commit_group(Context& context, std::vector<QueuedWrite> group) {
  std::vector<std::optional<Verdict>> verdicts;
  try {
    verdicts = commit_together(context, group);
  } catch (...) {
    // The commit may have happened, so only the client may decide to try again.
    verdicts.assign(group.size(), Verdict{.failure = std::current_exception()});
  }

  std::vector<QueuedWrite> again;
  for (std::size_t i = 0; i < group.size(); ++i) {
    if (std::optional<Verdict>& verdict = verdicts[i]) {
      group[i].done(
          {std::move(group[i].request), std::move(verdict->result), std::move(verdict->failure)});
    } else {
      again.push_back(std::move(group[i]));
    }
  }
  return again;
}

}  // namespace

Committer::~Committer() {
  {
    const Lock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void Committer::submit(QueuedWrite write) {
  if (try_queue(write)) {
    wake_.notify_one();
    return;
  }
  const ApiError full(ErrorCode::Throttling, "Too many writes are waiting; try again");
  write.done({.request = std::move(write.request), .failure = std::make_exception_ptr(full)});
}

bool Committer::try_queue(QueuedWrite& write) {
  const Lock lock(mutex_);
  if (queue_.size() == max_queued_requests) return false;
  queue_.push_back(std::move(write));
  return true;
}

void Committer::run() {
  std::vector<QueuedWrite> group;
  while (fill(group)) group = commit_group(context_, std::move(group));
}

bool Committer::fill(std::vector<QueuedWrite>& group) {
  std::size_t items = 0;
  for (const QueuedWrite& write : group) items += write.request.writes.size();

  Lock lock(mutex_);
  while (group.empty() && queue_.empty() && !stopping_) lock.wait(wake_);
  for (; !queue_.empty() && items < max_group_items; queue_.pop_front()) {
    items += queue_.front().request.writes.size();
    group.push_back(std::move(queue_.front()));
  }
  return !group.empty();
}

}  // namespace freshet::engine
