#include "client/consumer/stream_reader.hpp"

#include <chrono>
#include <utility>

#include <fmt/format.h>

#include "client/terminal.hpp"
#include "client/waiting.hpp"

namespace freshet::client {
namespace {

using namespace std::chrono_literals;

// The shards are listed whenever one ends, and also this often, for servers that list them late.
constexpr auto listing_interval = 5s;
constexpr auto retry_interval = 100ms;

}  // namespace

StreamReader::StreamReader(ConsumerContext& context, ApiClient& api, ShardIterators first_iterators,
                           std::stop_token stop)
    : context_(context),
      api_(api),
      first_iterators_(std::move(first_iterators)),
      stop_(std::move(stop)) {}

// All threads are asked to stop first, so that none runs on while another is being joined.
StreamReader::~StreamReader() {
  for (auto& [_, thread] : running_) thread.request_stop();
}

StreamReader::Outcome StreamReader::run() {
  for (bool stale = true;;) {
    if (stale && !refresh_listing()) {
      // Each shard's thread delivers the records that it holds, and then finds the stream gone.
      while (!running_.empty()) await_reports();
      return Outcome::Gone;
    }
    start_readable_shards();
    if (!running_.empty()) {
      stale = await_reports();
      continue;
    }
    if (listing_.disabled && caught_up_.empty()) return Outcome::Ended;
    if (!context_.options.follow) return Outcome::CaughtUp;
    pause(retry_interval, stop_);
    stale = true;
  }
}

bool StreamReader::refresh_listing() {
  auto listing = list_shards(api_, context_.progress.snapshot().stream_arn);
  if (!listing) return false;
  listing_ = *std::move(listing);
  context_.progress.change([&](Checkpoint& checkpoint) {
    for (const std::string& id : reconcile(checkpoint, listing_)) {
      notice(
          fmt::format("WARNING: {} was trimmed away before it was read to its end; any records "
                      "left in it are lost",
                      id));
    }
  });
  return true;
}

void StreamReader::start_readable_shards() {
  const Checkpoint checkpoint = context_.progress.snapshot();
  for (const Shard& shard : readable_shards(checkpoint, listing_)) {
    // A parent that was trimmed away may still be delivering its last batch.
    if (running_.contains(shard.id) || running_.contains(shard.parent_id)) continue;
    if (!caught_up_.contains(shard.id)) start(checkpoint, shard);
  }
  context_.shards_being_read = static_cast<int>(running_.size());
}

void StreamReader::start(const Checkpoint& checkpoint, const Shard& shard) {
  const ShardStart from{.stream_arn = checkpoint.stream_arn,
                        .shard = shard,
                        .sequence_number = checkpoint.shards.at(shard.id).sequence_number,
                        .iterator = std::exchange(first_iterators_[shard.id], {}),
                        .not_before = Instant(std::chrono::seconds(checkpoint.not_before))};
  running_[shard.id] = std::jthread([this, from](const std::stop_token& stop) {
    Report report{.shard = from.shard};
    try {
      report.outcome = ShardPump(context_, from, stop).run();
    } catch (...) {
      report.failure = std::current_exception();
    }
    const Lock lock(mutex_);
    reports_.push_back(std::move(report));
    reported_.notify_one();
  });
}

bool StreamReader::await_reports() {
  const std::vector<Report> reports = take_reports();
  throw_if_stopped(stop_);

  bool stale = reports.empty();
  bool any_gone = false;
  for (const auto& [shard, outcome, failure] : reports) {
    if (failure) std::rethrow_exception(failure);
    running_.erase(shard.id);
    if (outcome == ShardPump::Outcome::CaughtUp) caught_up_.insert(shard.id);
    stale = stale || (outcome == ShardPump::Outcome::Finished && !shard.closed);
    any_gone = any_gone || outcome == ShardPump::Outcome::Gone;
  }
  // A shard that is still listed will be started again, which must not become a busy loop.
  if (any_gone) pause(retry_interval, stop_);
  return stale || any_gone;
}

std::vector<StreamReader::Report> StreamReader::take_reports() {
  const std::stop_callback wake(stop_, [this] {
    const Lock lock(mutex_);
    reported_.notify_one();
  });
  const auto deadline = std::chrono::steady_clock::now() + listing_interval;
  Lock lock(mutex_);
  while (reports_.empty() && !stop_.stop_requested()) {
    if (lock.wait_until(reported_, deadline) == std::cv_status::timeout) break;
  }
  return std::exchange(reports_, {});
}

}  // namespace freshet::client
