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

// Writers wait while a step holds their table's lock, so a step is about as large as their batches.
inline constexpr std::size_t rows_per_step = 128;
// A step that removes data must be able to remove more than a commit of writes can add, whatever
// the size of the items. Otherwise the database could grow without end.
inline constexpr std::size_t removed_bytes_per_step = std::size_t{64} << 20;

// One run of one job.
class Run {
 public:
  // Does a bounded piece of one table's work, and returns whether more remains. It should do only
  // what was due at `found_at`, or writers could keep it busy for ever.
  using Step = std::function<bool(const TableId& table, Instant found_at)>;

  Run(Context& context, Tally& tally, std::stop_token stop = {})
      : context(context),
        tally(tally),
        stop_(std::move(stop)),
        writes_seen_(context.items_written) {}

  bool stopping() const { return stop_.stop_requested(); }
  // Whether it is on the job's own thread. Otherwise a caller waits for all work to be done.
  bool is_in_background() const { return stop_.stop_possible(); }

  // How many rows a step must take to outpace the writes made since the last call.
  std::size_t rows_to_keep_up();

  struct Due {
    TableId table;
    Instant found_at;
  };
  // The tables whose deadline is `lead` or more in the past.
  std::vector<Due> due(Deadline job, Duration lead = {});
  // Gives each table that is due a step in turn, until none has more work.
  void for_each_due(Deadline job, const Step& step, Duration lead = {});

  // Runs the work and saves what it throws, so that one table's failure cannot hold up the others.
  void isolating_failure(const std::function<void()>& work);
  // Saves the exception that is being handled.
  void save_failure();
  // Visits the sound rows, without a lock, until the run is stopped. A damaged row, or a
  // visit that throws, is saved as a failure.
  void scan(const storage::Scan& scan, const std::function<void(const storage::Row&)>& visit);
  // Throws the first failure that was saved, if there is one.
  void finish();

  Context& context;
  Tally& tally;
  // A job sets this if it knows of work that falls due before its next round.
  std::optional<Duration> next_work_in;

 private:
  std::stop_token stop_;
  std::size_t writes_seen_;
  std::exception_ptr first_failure_;
};

bool is_due(Head& head, Deadline job, Instant now);

}  // namespace freshet::engine
