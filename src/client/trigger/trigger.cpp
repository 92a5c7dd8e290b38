#include "client/trigger/trigger.hpp"

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>

#include <fcntl.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/mutex.hpp"
#include "base/printable.hpp"
#include "client/descriptor.hpp"
#include "client/sdk/endpoint.hpp"
#include "client/sdk/json.hpp"
#include "client/terminal.hpp"
#include "client/trigger/command_function.hpp"
#include "client/trigger/filter_pattern.hpp"
#include "client/trigger/http_function.hpp"
#include "client/trigger/lambda_event.hpp"
#include "client/waiting.hpp"

namespace freshet::client {
namespace {

std::vector<FilterPattern> filters_of(const TriggerOptions& options) {
  std::vector<FilterPattern> filters;
  for (const std::string& text : options.filters) {
    try {
      filters.emplace_back(text);
    } catch (const std::invalid_argument& fault) {
      throw std::runtime_error(
          fmt::format("bad --filter {}: {}", printable(excerpt(text)), fault.what()));
    }
  }
  return filters;
}

std::unique_ptr<Function> function_of(const TriggerOptions& options) {
  if (options.url.empty() == options.command.empty()) {
    throw std::runtime_error("a trigger needs either --url or --exec");
  }
  if (options.url.empty()) {
    return std::make_unique<CommandFunction>(options.command, options.timeout);
  }
  const http::ClientOptions client{.timeout = options.timeout, .ca_file = ca_file()};
  return std::make_unique<HttpFunction>(url_from("--url", options.url), client);
}

// A file that cannot be written is reported at start-up, and not at the first failure.
void check_failure_file(const TriggerOptions& options) {
  if (options.on_failure_file.empty()) return;
  if (!options.rules.max_retries) {
    notice("without --max-retries nothing is given up, so --on-failure gets nothing");
  }
  const auto resolved = [](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::current_path() / path);
  };
  const std::string& checkpoint_file = options.consumer.checkpoint_file;
  if (!checkpoint_file.empty() && resolved(options.on_failure_file) == resolved(checkpoint_file)) {
    throw std::runtime_error("--on-failure and --checkpoint need different files");
  }
  Descriptor::create(options.on_failure_file, O_APPEND);
}

class Trigger : public Sink {
 public:
  explicit Trigger(const TriggerOptions& options)
      : options_(options), filters_(filters_of(options)), function_(function_of(options)) {
    check_failure_file(options);
  }

  std::optional<std::string> render(const Json& record, std::string_view stream_arn) override {
    const Json rendered = lambda_record(record, stream_arn);
    const auto matches = [&](const FilterPattern& filter) { return filter.matches(rendered); };
    if (!filters_.empty() && std::ranges::none_of(filters_, matches)) return std::nullopt;
    return json_text(rendered);
  }

  void deliver(const Batch& batch, const Acknowledge& acknowledge,
               const std::stop_token& stop) override {
    const auto give_up = [&](std::span<const Record> records, int invocations) {
      keep_failure({batch.stream_arn, batch.shard_id, records}, invocations);
    };
    const Delivery delivery{.function = *function_,
                            .rules = options_.rules,
                            .report = notice,
                            .wait = [&](Duration delay) { pause(delay, stop); },
                            .give_up = give_up,
                            .acknowledge = acknowledge};
    delivery.run(batch.records);
  }

 private:
  // The report is synced, so that it is on disk before the checkpoint passes these records.
  void keep_failure(const Batch& batch, int invocations) {
    if (options_.on_failure_file.empty()) return;
    const Lock lock(failure_file_mutex_);
    const Descriptor file = Descriptor::create(options_.on_failure_file, O_APPEND);
    file.write(failure_report(batch, invocations, wall_clock_now()) + '\n');
    file.sync();
  }

  const TriggerOptions& options_;
  const std::vector<FilterPattern> filters_;
  const std::unique_ptr<Function> function_;
  // Held while a line is appended, so that two shards' lines do not mix.
  Mutex failure_file_mutex_;
};

}  // namespace

int run_trigger(const TriggerOptions& options) {
  // A launcher may have left this ignored, and then no command's exit status could be read.
  std::signal(SIGCHLD, SIG_DFL);
  Trigger trigger(options);
  consume(options.consumer, trigger);
  return 0;
}

}  // namespace freshet::client
