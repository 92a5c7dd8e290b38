#include "engine/jobs/scheduler.hpp"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include <fmt/core.h>

#include "base/log.hpp"
#include "engine/engine.hpp"
#include "engine/jobs/jobs.hpp"

namespace freshet::engine {
namespace {

// With nothing due, a round of a job that has deadlines is one probe of their index.
constexpr Duration deadline_interval = std::chrono::seconds(1);

void sweep(Run& run) {
  take_over_purges(run);
  enforce_retention(run);
  forget_tokens(run);
  release_hot_tiers(run);
}

struct Job {
  std::string_view name;
  void (*work)(Run&);
  Duration interval;
  // Whether it knows by itself what is due. If not, it falls due when its interval has passed.
  bool has_deadlines = true;
};

}  // namespace

class Scheduler::Worker {
 public:
  Worker(Context& context, Job job) : context_(context), job_(job) {}

  void start() {
    thread_ = std::jthread([this](const std::stop_token& stop) { loop(stop); });
  }
  void request_stop() { thread_.request_stop(); }

  void wake() {
    const std::lock_guard lock(sleep_mutex_);
    woken_ = true;
    sleep_.notify_one();
  }

  // Runs may overlap, as those of two servers do.
  void run(Tally& tally, const std::stop_token& stop = {}) {
    if (!job_.has_deadlines) last_run_ = context_.read_timed({}).now;
    Run run(context_, tally, stop);
    job_.work(run);
    run.finish();
    context_.observer.job_succeeded(job_.name);
  }

  bool may_be_due(Instant now) const {
    return job_.has_deadlines || last_run_.load() + job_.interval <= now;
  }

 private:
  void loop(const std::stop_token& stop) {
    for (bool failing = false; !stop.stop_requested();) {
      try {
        Tally tally;
        run(tally, stop);
        failing = false;
      } catch (const std::exception& error) {
        if (!failing) {
          log::warning(
              fmt::format("The {} job failed, and will try again: {}", job_.name, error.what()));
        }
        failing = true;
      }
      const Duration pause =
          failing ? std::min(job_.interval, 10 * deadline_interval) : job_.interval;
      std::unique_lock lock(sleep_mutex_);
      sleep_.wait_for(lock, stop, pause, [&] { return woken_; });
      woken_ = false;
    }
  }

  Context& context_;
  const Job job_;

  std::atomic<Instant> last_run_;
  std::mutex sleep_mutex_;
  std::condition_variable_any sleep_;
  bool woken_ = false;
  std::jthread thread_;
};

Scheduler::Scheduler(Engine& engine, Intervals intervals) : engine_(engine) {
  Context& context = engine.context();
  const auto add = [&](const Job& job) {
    return workers_.emplace_back(std::make_unique<Worker>(context, job)).get();
  };
  // A test that asks for frequent sweeps, or short-lived shards, expects the rest to keep up.
  const Duration often = std::min(deadline_interval, intervals.sweep);
  const Duration lifetime = context.options.shard_lifetime;

  context.on_backfill_due = [worker = add({"backfill", backfill, often})] { worker->wake(); };
  add({"expiry", expire_items, intervals.expiry});
  add({"rollover", roll_over_shards, lifetime == Duration(0) ? often : std::min(often, lifetime)});
  add({.name = "retention", .work = sweep, .interval = intervals.sweep, .has_deadlines = false});
  add({"delete_on_empty", delete_empty_tables, often});
  add({"purge", purge, often});
}

Scheduler::~Scheduler() {
  engine_.context().on_backfill_due = nullptr;
  for (const auto& worker : workers_) worker->request_stop();
}

void Scheduler::start() {
  for (const auto& worker : workers_) worker->start();
}

Tally Scheduler::run_all() {
  Tally tally;
  for (const auto& worker : workers_) worker->run(tally);
  return tally;
}

Instant Scheduler::advance_clock(Duration step) {
  const Instant now = engine_.advance_clock(step).now;
  Tally tally;
  for (const auto& worker : workers_) {
    if (worker->may_be_due(now)) worker->run(tally);
  }
  return engine_.clock().now;
}

}  // namespace freshet::engine
