#pragma once

#include <exception>
#include <functional>
#include <stop_token>

#include "engine/format/head.hpp"
#include "engine/jobs/scheduler.hpp"
#include "engine/txn/context.hpp"

// Jobs need no leader. Each step takes its table's lock by id and checks its condition again, so
// any server may run it, and one that wakes from a long pause can do no harm.
namespace freshet::engine {

// A step holds up writers while it runs, so it usually touches about as many rows as they do.
inline constexpr std::size_t rows_per_step = 128;

// One run of one job.
class Run {
 public:
  // Does a bounded piece of one table's work, and says whether more remains. It need do only what
  // was due when the table was found, or it could chase the writers for ever.
  using Step = std::function<bool(const TableId&, Instant found_at)>;

  Run(Context& context, Tally& tally, std::stop_token stop = {})
      : context(context),
        tally(tally),
        stop_(std::move(stop)),
        writes_seen_(context.items_written) {}

  bool stopping() const { return stop_.stop_requested(); }

  // For a job whose work writers add to: enough rows to outpace them.
  std::size_t rows_to_keep_up();

  struct Due {
    TableId table;
    Instant found_at;
  };
  // The tables whose deadline is `lead` or more in the past.
  std::vector<Due> due(Deadline, Duration lead = {});
  // Steps each of those, in turns, until none has more.
  void for_each_due(Deadline, const Step&, Duration lead = {});

  // Keeps one table's failure from holding up the others; finish() reports it.
  void isolating_failure(const std::function<void()>& work);
  void finish();

  Context& context;
  Tally& tally;

 private:
  std::stop_token stop_;
  std::size_t writes_seen_;
  std::exception_ptr first_failure_;
};

bool is_due(Head&, Deadline, Instant now);

}  // namespace freshet::engine
