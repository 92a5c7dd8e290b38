#include "engine/write/committer.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "base/log.hpp"
#include "engine/format/layout.hpp"
#include "engine/streams/shards.hpp"
#include "engine/txn/companions.hpp"
#include "engine/txn/transaction.hpp"
#include "engine/write/write_plan.hpp"
#include "engine/write/write_staging.hpp"

namespace freshet::engine {
namespace {

constexpr std::size_t max_queued_requests = 8192;
// A group reads all of its items' old images at once, so this bounds its memory too.
constexpr std::size_t max_group_items = 256;
constexpr std::size_t max_group_bytes = std::size_t{16} << 20;

// Locks every table that the group touches, and reads the items that it will change.
Transaction lock_and_read(Context& context, const std::vector<QueuedWrite>& group,
                          const std::vector<WritePlan>& plans) {
  std::vector<std::string> locks;
  std::vector<storage::RowKey> rows;
  for (std::size_t i = 0; i < group.size(); ++i) {
    for (const TablePtr& table : plans[i].tables.all()) {
      if (locks.empty() || locks.back() != table->id.text()) locks.push_back(table->id.text());
      add_table_locks(written_with(*table), locks, rows);
    }
    for (const WritePlan::Target& target : plans[i].targets) rows.push_back(target.row);
    if (const WriteRequest& request = group[i].request; request.token) {
      rows.push_back(layout::token(request.owner, request.token->text));
      locks.push_back(layout::token_lock(rows.back().key));
    }
  }
  return {context, std::move(locks), std::move(rows)};
}

// Stages all of the request or none of it, and gives it its verdict. It gets none if its plan
// rested on a table that has since changed.
void stage_if_current(Transaction& txn, QueuedWrite& write, WritePlan plan) {
  std::optional<Transaction::Draft> draft;
  try {
    const auto is_stale = [&](const TablePtr& cached) { return txn.confirm(cached) == nullptr; };
    // Counting rather than searching drops every stale table from the cache at once.
    if (std::ranges::count_if(plan.tables.all(), is_stale) != 0) {
      if (++write.stale_attempts < max_stale_attempts) return;
      throw too_many_changes();
    }
    draft.emplace(txn, plan.tables.all());
    write.result = stage_request(txn, write.request, std::move(plan));
  } catch (...) {
    write.failure = std::current_exception();
    return;
  }
  draft->join();
}

// Under --realistic, a write may split a shard. Each table comes with a number that picks which.
void split_shards(Transaction& txn, const std::map<TableId, std::uint32_t>& struck) {
  constexpr std::size_t most_shards = 16;
  for (const auto& [id, number] : struck) {
    LockedTable& locked = *txn.table(id);
    const std::vector<Shard> open = open_shards_of(txn, locked);
    if (open.empty() || open.size() >= most_shards) continue;
    replace_shards(txn, locked, {&open[number % open.size()], 1}, Resharding::Split);
  }
}

// Carries out the requests in order, in one transaction. One that gets no verdict must go again:
// its table had changed, or the transaction was full.
void commit_together(Context& context, std::vector<QueuedWrite>& group) {
  std::vector<WritePlan> plans;
  plans.reserve(group.size());
  for (const QueuedWrite& write : group) plans.push_back(plan_write(context, write.request));

  Transaction txn = lock_and_read(context, group, plans);
  std::map<TableId, std::uint32_t> splits;
  for (std::size_t i = 0; i < group.size(); ++i) {
    context.items_written += plans[i].targets.size();
    const TablePtr table = plans[i].targets.empty() ? nullptr : plans[i].targets.front().table;
    stage_if_current(txn, group[i], std::move(plans[i]));
    if (group[i].result) {
      const auto number = context.mishaps.strikes(table->arn.owner.account, Mishap::Split);
      if (number) splits[table->id] = *number;
    }
    if (txn.is_full(max_group_bytes)) break;
  }
  split_shards(txn, splits);
  txn.commit();
  context.observer.batch_committed(group.size());
}

void hand_back(QueuedWrite& write) {
  try {
    write.done(
        {std::move(write.request), std::move(write.result).value_or(WriteResult()), write.failure});
  } catch (const std::bad_alloc&) {
    log::error("out of memory: a write's client gets no answer");
  }
}

// Commits the group, hands back its results, and leaves in it the requests that must go again. Even
// a refusal waits for the commit, since it may rest on an earlier write in the group.
void commit_group(Context& context, std::vector<QueuedWrite>& group) {
  try {
    commit_together(context, group);
  } catch (...) {
    // The commit may have happened, so only the client may decide to try again.
    for (QueuedWrite& write : group) {
      write.result.reset();
      write.failure = std::current_exception();
    }
  }
  const auto has_verdict = [](const QueuedWrite& write) { return write.result || write.failure; };
  for (QueuedWrite& write : group) {
    if (has_verdict(write)) hand_back(write);
  }
  std::erase_if(group, has_verdict);
}

}  // namespace

Committer::Committer(Context& context) : context_(context) {
  group_.reserve(max_group_items);
  thread_ = std::thread([this] { run(); });
}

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

bool Committer::has_queued() {
  const Lock lock(mutex_);
  return !queue_.empty();
}

void Committer::run() {
  while (fill(group_)) commit_group(context_, group_);
}

bool Committer::fill(std::vector<QueuedWrite>& group) {
  std::size_t items = 0;
  for (const QueuedWrite& write : group) items += write.request.writes.size();

  if (group.empty()) spinner_.spin_until([this] { return has_queued(); });
  Lock lock(mutex_);
  while (group.empty() && queue_.empty() && !stopping_) lock.wait(wake_);
  for (; !queue_.empty() && items < max_group_items; queue_.pop_front()) {
    items += queue_.front().request.writes.size();
    group.push_back(std::move(queue_.front()));
  }
  return !group.empty();
}

}  // namespace freshet::engine
