#include "engine/write/group_commit.hpp"

#include <algorithm>

#include "engine/format/layout.hpp"
#include "engine/txn/lookup.hpp"
#include "engine/write/write_staging.hpp"

namespace freshet::engine {
namespace {

constexpr std::size_t max_staged_bytes = std::size_t{16} << 20;

// Nullopt for a request that must go again.
using Verdict = std::optional<std::variant<WriteResult, std::exception_ptr>>;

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

Verdict judge(Transaction& txn, QueuedWrite& write, WritePlan plan) {
  const auto is_wrong = [&](const TablePtr& cached) { return txn.confirm(cached) == nullptr; };
  // Counting rather than searching drops every wrong guess from the cache at once.
  if (std::ranges::count_if(plan.tables.all(), is_wrong) != 0) {
    if (++write.stale_attempts < max_stale_attempts) return std::nullopt;
    return std::make_exception_ptr(too_many_changes());
  }
  try {
    return stage_request(txn, write.request, std::move(plan));
  } catch (const ApiError&) {
    return std::current_exception();
  }
}

// Even a refusal waits for the commit, since it may rest on an earlier write in the group.
std::vector<Verdict> commit_together(Context& context, std::vector<QueuedWrite>& group) {
  std::vector<WritePlan> plans;
  plans.reserve(group.size());
  for (const QueuedWrite& write : group) plans.push_back(plan_write(context, write.request));

  Transaction txn = lock_and_read(context, group, plans);
  std::vector<Verdict> verdicts(group.size());
  for (std::size_t i = 0; i < group.size() && txn.staged_bytes() < max_staged_bytes; ++i) {
    context.items_written += plans[i].targets.size();
    verdicts[i] = judge(txn, group[i], std::move(plans[i]));
  }
  txn.commit();
  context.observer.batch_committed(group.size());
  return verdicts;
}

}  // namespace

std::vector<QueuedWrite> commit_group(Context& context, std::vector<QueuedWrite> group) {
  std::vector<Verdict> verdicts;
  try {
    verdicts = commit_together(context, group);
  } catch (...) {
    // Never tried again here: the commit may have happened.
    verdicts.assign(group.size(), std::current_exception());
  }

  std::vector<QueuedWrite> again;
  for (std::size_t i = 0; i < group.size(); ++i) {
    if (verdicts[i]) {
      group[i].done(group[i].request, *std::move(verdicts[i]));
    } else {
      again.push_back(std::move(group[i]));
    }
  }
  return again;
}

}  // namespace freshet::engine
