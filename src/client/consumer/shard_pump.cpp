#include "client/consumer/shard_pump.hpp"

#include <algorithm>
#include <utility>

#include <nlohmann/json.hpp>

#include "client/sdk/json.hpp"
#include "client/waiting.hpp"

namespace freshet::client {
namespace {

// Lambda takes 6 MiB; the rest is room for the event's own punctuation.
constexpr std::size_t max_batch_bytes = 6'000'000;
// With more shards than this, each is polled less often, so that the total rate stays the same.
constexpr int shards_at_full_rate = 8;

}  // namespace

ShardPump::ShardPump(ConsumerContext& context, const ShardStart& start, std::stop_token stop)
    : context_(context),
      stop_(std::move(stop)),
      stream_arn_(start.stream_arn),
      shard_(start.shard),
      acknowledged_(start.sequence_number),
      api_(context.endpoint, context.retries, stop_),
      cursor_(api_, start) {}

ShardPump::Outcome ShardPump::run() {
  while (const auto page = cursor_.next_page()) {
    for (const Json& record : *page) take(record);
    if (cursor_.at_end()) {
      flush();
      context_.progress.change(
          [&](Checkpoint& now) { now.shards[shard_.id] = {.finished = true}; });
      return Outcome::Finished;
    }
    const bool caught_up = cursor_.is_idle() && !context_.options.follow && !shard_.closed;
    if (caught_up || std::chrono::steady_clock::now() >= batch_due_) flush();
    if (caught_up) return Outcome::CaughtUp;
    // The checkpoint must also move past records that the sink dropped.
    if (batch_.empty()) acknowledge(cursor_.sequence_number());
    if (cursor_.is_idle()) pause(poll_interval(), stop_);
  }
  flush();
  return Outcome::Gone;
}

void ShardPump::take(const Json& record) {
  auto text = context_.sink.render(record, stream_arn_, shard_.id);
  if (!text) return;
  if (batch_bytes_ + text->size() > max_batch_bytes) flush();
  if (batch_.empty()) batch_due_ = std::chrono::steady_clock::now() + context_.options.batch_window;
  batch_bytes_ += text->size();
  batch_.push_back({.sequence_number = sequence_number_of(record),
                    .created = creation_time_of(record),
                    .text = *std::move(text)});
  if (batch_.size() >= context_.options.batch_size) flush();
}

void ShardPump::flush() {
  if (batch_.empty()) return;
  throw_if_stopped(stop_);
  context_.sink.deliver(
      {stream_arn_, shard_.id, batch_},
      [this](const Record& record) { acknowledge(record.sequence_number); }, stop_);
  batch_.clear();
  batch_bytes_ = 0;
}

void ShardPump::acknowledge(const std::string& sequence_number) {
  if (sequence_number == acknowledged_) return;
  acknowledged_ = sequence_number;
  context_.progress.change([&](Checkpoint& now) { now.shards[shard_.id] = {sequence_number}; });
}

Duration ShardPump::poll_interval() const {
  const int shards = std::max(context_.shards_being_read.load(), shards_at_full_rate);
  return context_.options.poll_interval * shards / shards_at_full_rate;
}

}  // namespace freshet::client
