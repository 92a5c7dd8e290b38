#include "client/trigger/function_sink.hpp"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include <fcntl.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/descriptor.hpp"
#include "base/mutex.hpp"
#include "base/printable.hpp"
#include "client/consumer/kinesis_source.hpp"
#include "client/terminal.hpp"
#include "client/trigger/lambda_event.hpp"
#include "client/trigger/parallel.hpp"
#include "client/waiting.hpp"

namespace freshet::client {
namespace {

std::vector<FilterPattern> filters_of(const Mapping& mapping) {
  std::vector<FilterPattern> filters;
  for (const std::string& text : mapping.filters) {
    try {
      filters.emplace_back(text);
    } catch (const std::invalid_argument& fault) {
      throw std::runtime_error(
          fmt::format("bad --filter {}: {}", printable(excerpt(text)), fault.what()));
    }
  }
  return filters;
}

// A file that cannot be written is reported at start-up, and not at the first failure.
void check_failure_file(const Mapping& mapping) {
  if (mapping.on_failure_file.empty()) return;
  if (!mapping.rules.max_retries && !mapping.rules.max_record_age) {
    notice("without --max-retries nothing is given up, so --on-failure gets nothing");
  }
  const auto resolved = [](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::current_path() / path);
  };
  const std::string& checkpoint_file = mapping.consumer.checkpoint_file;
  if (!checkpoint_file.empty() && resolved(mapping.on_failure_file) == resolved(checkpoint_file)) {
    throw std::runtime_error("--on-failure and --checkpoint need different files");
  }
  Descriptor::create(mapping.on_failure_file, O_APPEND);
}

}  // namespace

FunctionSink::FunctionSink(const Mapping& mapping, const FunctionSpec& spec, Function& function)
    : mapping_(mapping),
      spec_(spec),
      function_(function),
      filters_(filters_of(mapping)),
      consumer_options_(mapping.consumer) {
  check_failure_file(mapping);
  // The consumer gathers a batch for each thread.
  consumer_options_.batch_size *= mapping.parallelization;
}

std::optional<std::string> FunctionSink::render(const Json& record, std::string_view stream_arn,
                                                std::string_view shard_id) {
  const auto is_wanted = [&](const Json& seen) {
    const auto matches = [&](const FilterPattern& filter) { return filter.matches(seen); };
    return filters_.empty() || std::ranges::any_of(filters_, matches);
  };
  if (is_kinesis_source(stream_arn)) {
    if (!is_wanted(filterable_kinesis_record(record))) return std::nullopt;
    return json_text(lambda_kinesis_record(record, stream_arn, shard_id));
  }
  const Json rendered = lambda_record(record, stream_arn);
  return is_wanted(rendered) ? std::optional(json_text(rendered)) : std::nullopt;
}

void FunctionSink::deliver(const Batch& batch, const Acknowledge& acknowledge,
                           const std::stop_token& stop) {
  if (mapping_.parallelization == 1) {
    deliver_in_order(batch, acknowledge, stop);
    return;
  }
  const auto deliver_part = [&](std::span<const Record> part, const auto&... rest) {
    deliver_in_order({batch.stream_arn, batch.shard_id, part}, rest...);
  };
  const ParallelDelivery parallel{.threads = mapping_.parallelization,
                                  .batch_size = mapping_.consumer.batch_size,
                                  .deliver = deliver_part};
  parallel.run(batch.records, acknowledge, stop);
}

void FunctionSink::deliver_in_order(const Batch& batch, const Acknowledge& acknowledge,
                                    const std::stop_token& stop) {
  const auto report = [&](std::string_view line) {
    notice(fmt::format("{}{}{}", spec_.name, spec_.name.empty() ? "" : ": ", line));
  };
  const auto give_up = [&](std::span<const Record> records, const Loss& loss) {
    keep_failure({batch.stream_arn, batch.shard_id, records}, loss);
  };
  const Delivery delivery{.function = function_,
                          .rules = mapping_.rules,
                          .report = report,
                          .wait = [&](Duration delay) { pause(delay, stop); },
                          .give_up = give_up,
                          .acknowledge = acknowledge};
  delivery.run(batch.records);
}

// The report is synced, so that it is on disk before the checkpoint passes these records.
void FunctionSink::keep_failure(const Batch& batch, const Loss& loss) const {
  if (mapping_.on_failure_file.empty()) return;
  // Mappings may share the file, and two lines must not mix.
  static Mutex appending;
  const Lock lock(appending);
  const Descriptor file = Descriptor::create(mapping_.on_failure_file, O_APPEND);
  file.write(failure_report(batch, loss, spec_.deployed_name, wall_clock_now()) + '\n');
  file.sync();
}

}  // namespace freshet::client
