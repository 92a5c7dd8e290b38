#include "engine/jobs/run.hpp"

#include <algorithm>
#include <utility>

#include "engine/format/layout.hpp"
#include "storage/paging.hpp"

namespace freshet::engine {

std::size_t Run::rows_to_keep_up() {
  const std::size_t writes = context.items_written;
  return std::clamp(2 * (writes - std::exchange(writes_seen_, writes)), rows_per_step,
                    8 * rows_per_step);
}

std::vector<Run::Due> Run::due(Deadline job, Duration lead) {
  const Instant now = context.read_timed({}).now;
  std::vector<Due> tables;
  // Each step checks its table's head, so a deadline is only a hint, and needs no check of its own.
  storage::scan_all(
      context.raw, layout::deadlines_due(job, now - lead, rows_per_step),
      [&](const storage::Row& row) { tables.push_back({layout::table_in(row.key), now}); });

  return tables;
}

void Run::for_each_due(Deadline job, const Step& step, Duration lead) {
  constexpr int rounds_between_looks = 32;
  std::vector<Due> tables = due(job, lead);
  for (int round = 1; !tables.empty() && !stopping(); ++round) {
    std::vector<Due> unfinished;
    for (const Due& each : tables) {
      isolating_failure([&] {
        if (!stopping() && step(each.table, each.found_at)) unfinished.push_back(each);
      });
    }
    // During long work, look again for tables that have fallen due, so that they are not starved.
    // New ones could keep coming for ever, so only a run that can be stopped does this.
    const bool looks_again = round % rounds_between_looks == 0 && is_in_background();
    tables = looks_again ? due(job, lead) : std::move(unfinished);
  }
}

void Run::isolating_failure(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception&) {
    save_failure();
  }
}

void Run::save_failure() {
  if (!first_failure_) first_failure_ = std::current_exception();
}

void Run::scan(const storage::Scan& scan, const std::function<void(const storage::Row&)>& visit) {
  scan_past_damage(
      context.raw, scan,
      [&](const storage::Row& row) {
        isolating_failure([&] { visit(row); });
        return !stopping();
      },
      [&](const storage::RowKey& row) {
        isolating_failure([&] { throw damage_at(context.raw, row); });
      });
}

void Run::finish() {
  if (first_failure_) std::rethrow_exception(first_failure_);
}

bool is_due(Head& head, Deadline job, Instant now) {
  return head.deadline(job) && *head.deadline(job) <= now;
}

}  // namespace freshet::engine
