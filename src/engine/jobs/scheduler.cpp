#include "engine/jobs/scheduler.hpp"

#include <atomic>
#include <condition_variable>
#include <thread>

#include <fmt/format.h>

#include "base/log.hpp"
#include "base/mutex.hpp"
#include "engine/jobs/jobs.hpp"

namespace freshet::engine {
namespace {

// Jobs with deadlines can run this often, since with nothing due a round is one short scan.
constexpr Duration deadline_interval = std::chrono::seconds(1);

struct Job {
  std::string_view name;
  void (*work)(Run&);
  Duration interval;
  // Whether the job finds its work by deadlines. If not, it is due whenever its interval has
  // passed.
  bool has_deadlines = true;
  // The least time between two rounds, however often it is woken.
  Duration rest{0};
};

// Writes that arrive during this time share a delivery, and so its sync.
constexpr Duration rest_between_deliveries = std::chrono::milliseconds(15);

void build_and_fill(Run& run) {
  backfill(run);
  fill_replicas(run);
}

// These two seldom have work, so they share a thread.
void tidy_the_past(Run& run) {
  delete_abandoned_copies(run);
  trim_histories(run);
}

}  // namespace

class Scheduler::Worker {
 public:
  Worker(Context& context, Job job) : context_(context), job_(job) {}

  void start() {
    thread_ = std::jthread([this](const std::stop_token& stop) { loop(stop); });
  }
  void request_stop() {
    thread_.request_stop();
    wake();
  }

  void join() {
    if (thread_.joinable()) thread_.join();
  }

  void wake() {
    const Lock lock(mutex_);
    woken_ = true;
    wake_.notify_one();
  }

  // Returns how soon to run again. Two runs of a job may overlap. That is as safe as two servers
  // running it.
  Duration run(Tally& tally, const std::stop_token& stop = {}) {
    if (!job_.has_deadlines) last_run_ = context_.read_timed({}).now;
    Run run(context_, tally, stop);
    job_.work(run);
    run.finish();
    context_.observer.job_succeeded(job_.name);
    return std::min(job_.interval, run.next_work_in.value_or(job_.interval));
  }

  bool may_be_due(Instant now) const {
    return job_.has_deadlines || last_run_.load() + job_.interval <= now;
  }

 private:
  void loop(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      Duration pause = std::min(job_.interval, 10 * deadline_interval);
      try {
        Tally tally;
        pause = run(tally, stop);
        last_failure_.reset();
      } catch (const std::exception& error) {
        report(error);
      }
      std::this_thread::sleep_for(job_.rest);
      sleep_for(pause - job_.rest);
    }
  }

  // A failure is logged once, however often it repeats.
  void report(const std::exception& error) noexcept {
    const std::size_t failure = std::hash<std::string_view>()(error.what());
    if (std::exchange(last_failure_, failure) == failure) return;
    try {
      log::warning(
          fmt::format("The {} job failed, and will try again: {}", job_.name, error.what()));
    } catch (const std::bad_alloc&) {
      last_failure_ = 0;
    }
  }

  // Returns early if wake() is called, or was called while the job ran.
  void sleep_for(Duration pause) {
    const auto deadline = std::chrono::steady_clock::now() + pause;
    Lock lock(mutex_);
    while (!woken_ && lock.wait_until(wake_, deadline) == std::cv_status::no_timeout) {
    }
    woken_ = false;
  }

  Context& context_;
  const Job job_;

  std::atomic<Instant> last_run_;
  // A hash of the message, while the job is failing. Only the worker's thread uses it.
  std::optional<std::size_t> last_failure_;
  Mutex mutex_;
  std::condition_variable wake_;
  bool woken_ GUARDED_BY(mutex_) = false;
  std::jthread thread_;
};

Scheduler::Scheduler(Context& context) : context_(context) {
  const Options& options = context.options;
  const auto add = [&](const Job& job) {
    return workers_.emplace_back(std::make_unique<Worker>(context, job)).get();
  };
  // A test that asks for frequent sweeps, or short-lived shards, expects the rest to keep up.
  const Duration often = std::min(deadline_interval, options.sweep_interval);
  const Duration lifetime = options.shard_lifetime;

  context.on_backfill_due = [worker = add({"backfill", build_and_fill, often})] { worker->wake(); };
  add({"expiry", expire_items, options.expiry_interval});
  const Job delivery{
      .name = "delivery", .work = deliver, .interval = often, .rest = rest_between_deliveries};
  context.on_delivery_due = [worker = add(delivery)] { worker->wake(); };
  add({"rollover", roll_over_shards, lifetime == Duration(0) ? often : std::min(often, lifetime)});
  add({.name = "retention",
       .work = sweep,
       .interval = options.sweep_interval,
       .has_deadlines = false});
  add({"delete_on_empty", delete_empty_tables, often});
  context.on_transfer_due = [worker = add({"transfers", run_transfers, often})] { worker->wake(); };
  add({"history", tidy_the_past, often});
  context.on_purge_due = [worker = add({"purge", purge, often})] { worker->wake(); };
}

Scheduler::~Scheduler() {
  // One job may wake another, so all must have ended before any is destroyed.
  for (const auto& worker : workers_) worker->request_stop();
  for (const auto& worker : workers_) worker->join();
  context_.on_backfill_due = nullptr;
  context_.on_purge_due = nullptr;
  context_.on_transfer_due = nullptr;
  context_.on_delivery_due = nullptr;
}

void Scheduler::start() {
  for (const auto& worker : workers_) worker->start();
}

Tally Scheduler::run_all() { return run_due(Instant::max()); }

Tally Scheduler::run_due(Instant now) {
  Tally tally;
  // One table's damage may fail a job, and must not keep the others from running.
  Run all(context_, tally);
  for (const auto& worker : workers_) {
    if (worker->may_be_due(now)) all.isolating_failure([&] { worker->run(tally); });
  }
  all.finish();
  return tally;
}

}  // namespace freshet::engine
