#include "client/consumer/consumer.hpp"

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/printable.hpp"
#include "client/consumer/checkpoint.hpp"
#include "client/consumer/context.hpp"
#include "client/consumer/kinesis_source.hpp"
#include "client/consumer/shard_cursor.hpp"
#include "client/consumer/stream_listing.hpp"
#include "client/consumer/stream_reader.hpp"
#include "client/terminal.hpp"
#include "client/waiting.hpp"
#include "model/arn.hpp"

namespace freshet::client {
namespace {

using namespace std::chrono_literals;
using Outcome = StreamReader::Outcome;

constexpr auto stream_search_interval = 200ms;
constexpr Duration retry_timeout_without_follow = 2s;

// With the wrong keys, a checkpoint's stream would look like that of a table since recreated.
void require_same_owner(std::string_view last_arn, std::string_view next_arn) {
  const auto last = owner_of_stream(last_arn);
  const auto next = owner_of_stream(next_arn);
  if (last && next && last != next) {
    throw std::runtime_error(
        printable(fmt::format("the checkpoint is for {}, of another account or region", last_arn)));
  }
}

std::string table_name_in(const std::string& name_or_arn) {
  if (const auto stream = KinesisArn::parse(name_or_arn))
    return std::string(kinesis_prefix) + stream->name;
  const auto arn = TableArn::parse(name_or_arn);
  return arn ? arn->table.text() : name_or_arn;
}

// Reads one table's streams, each after the one before.
class Consumer {
 public:
  Consumer(ConsumerContext& context, std::stop_token stop)
      : context_(context),
        table_(table_name_in(context.options.table)),
        stop_(std::move(stop)),
        api_(context.endpoint, context.retries, stop_) {
    // Lets the server refuse an ARN of another account or region, which its name would hide.
    if (table_ == context.options.table) return;
    if (is_kinesis_source(table_)) {
      api_.call_kinesis("DescribeStreamSummary", {{"StreamARN", context.options.table}});
    } else {
      api_.describe_table(context.options.table);
    }
  }

  void start_afresh() {
    Checkpoint first{.table = table_, .stream_arn = stream_after(api_, table_, "")};
    const bool at_latest = context_.options.from == StartAt::Latest;
    if (!first.stream_arn.empty() && at_latest) skip_to_latest(first);
    context_.progress.change([&](Checkpoint& checkpoint) { checkpoint = first; });
    if (first.stream_arn.empty()) return;
    notice(fmt::format("reading {} from {}", first.stream_arn, at_latest ? "now on" : "its start"));
  }

  void run() {
    while (true) {
      const std::string arn = context_.progress.snapshot().stream_arn;
      const Outcome outcome =
          arn.empty() ? Outcome::Ended
                      : StreamReader(context_, api_, std::exchange(iterators_, {}), stop_).run();
      if (outcome == Outcome::CaughtUp) return;
      const std::string next = stream_after(api_, table_, arn);
      require_same_owner(arn, next);
      if (outcome == Outcome::Gone) warn_of_unread_records();
      if (!next.empty()) {
        move_on(arn, next);
      } else if (context_.options.follow) {
        wait_for_stream(arn);
      } else if (arn.empty()) {
        throw std::runtime_error(what_is_missing());
      } else {
        return;
      }
    }
  }

 private:
  void skip_to_latest(Checkpoint& checkpoint) {
    checkpoint.not_before = micros_of(api_.server_time()) / 1'000'000;
    const auto listing = list_shards(api_, checkpoint.stream_arn).value_or(StreamListing());
    for (const Shard& shard : listing.shards) {
      checkpoint.shards[shard.id].finished = shard.closed;
      if (shard.closed) continue;
      try {
        iterators_[shard.id] = latest_iterator(api_, checkpoint.stream_arn, shard);
      } catch (const CallError& error) {
        // If the shard is gone, the stream's reader finds that out too, and deals with it.
        if (!error.is(ErrorCode::ResourceNotFound)) throw;
      }
    }
  }

  void warn_of_unread_records() {
    const Checkpoint last = context_.progress.snapshot();
    const auto is_finished = [](const auto& shard) { return shard.second.finished; };
    if (std::ranges::all_of(last.shards, is_finished) || warned_of_ == last.stream_arn) return;
    warned_of_ = last.stream_arn;
    notice(fmt::format("WARNING: {} is gone, with any records that had not been read", warned_of_));
  }

  void move_on(const std::string& arn, const std::string& next) {
    context_.progress.change([&](Checkpoint& checkpoint) { checkpoint = {table_, next}; });
    notice(fmt::format("{}reading {} from its start",
                       arn.empty() ? "" : "the table was recreated or has a new stream; ", next));
    said_waiting_ = false;
  }

  void wait_for_stream(const std::string& last_arn) {
    if (!std::exchange(said_waiting_, true)) {
      notice(last_arn.empty() ? what_is_missing() + "; waiting for it"
                              : "the stream has ended; waiting for a new one");
    }
    pause(stream_search_interval, stop_);
  }

  std::string what_is_missing() {
    const bool is_table = !is_kinesis_source(table_);
    if (is_table && api_.describe_table(table_))
      return fmt::format("table {} has no stream", table_);
    return fmt::format("{} {} does not exist in {} for this access key",
                       is_table ? "table" : "stream", table_, context_.endpoint.region);
  }

  ConsumerContext& context_;
  const std::string table_;
  std::stop_token stop_;
  ApiClient api_;
  ShardIterators iterators_;
  std::string warned_of_;
  bool said_waiting_ = false;
};

RetryPolicy retries_for(const ConsumerOptions& options) {
  return RetryPolicy(options.follow ? std::nullopt : std::optional(retry_timeout_without_follow));
}

}  // namespace

void consume(const ConsumerOptions& options, Sink& sink) {
  const Endpoint endpoint = Endpoint::at(endpoint_url(options.endpoint));
  Progress progress(options.checkpoint_file, table_name_in(options.table));
  const StopOnSignal signals;
  consume(options, sink, endpoint, progress, signals.token());
}

void consume(const ConsumerOptions& options, Sink& sink, const Endpoint& endpoint,
             Progress& progress, const std::stop_token& stop) {
  ConsumerContext context{.options = options,
                          .sink = sink,
                          .endpoint = endpoint,
                          .retries = retries_for(options),
                          .progress = progress};
  try {
    Consumer consumer(context, stop);
    if (!progress.has_start()) {
      consumer.start_afresh();
    } else if (!options.checkpoint_file.empty()) {
      notice("resuming from " + options.checkpoint_file);
    }
    consumer.run();
  } catch (const Stopped&) {
    return;
  }
}

Checkpoint exact_start(const ConsumerOptions& options, const Endpoint& endpoint,
                       const std::stop_token& stop) {
  ApiClient api(endpoint, retries_for(options), stop);
  Checkpoint start{.table = table_name_in(options.table)};
  start.stream_arn = stream_after(api, start.table, "");
  if (start.stream_arn.empty() || options.from == StartAt::Start) return start;
  const auto listing = list_shards(api, start.stream_arn).value_or(StreamListing());
  for (const Shard& shard : listing.shards) {
    ShardProgress& place = start.shards[shard.id];
    place.finished = shard.closed;
    if (!shard.closed) place.sequence_number = last_sequence_number(api, start.stream_arn, shard);
  }
  return start;
}

}  // namespace freshet::client
