#include "cli/client_flags.hpp"

#include <chrono>

#include "base/quantity.hpp"

namespace freshet::cli {

using namespace client;
using namespace std::chrono_literals;

CLI::Option* add_duration_function(CLI::App& command, const std::string& name,
                                   std::function<void(Duration)> assign, Duration least,
                                   const std::string& help) {
  const auto store = [assign = std::move(assign), name, least](const std::string& text) {
    const auto duration = parse_duration(text);
    if (!duration) throw CLI::ValidationError(name, "needs a duration such as 250ms, 5s or 2m");
    if (*duration < least) throw CLI::ValidationError(name, "is too short");
    assign(*duration);
  };
  return command.add_option_function<std::string>(name, store, help)->type_name("DURATION");
}

void add_reading_options(CLI::App& command, ConsumerOptions& options) {
  const auto store_from = [&options](const std::string& word) {
    options.from = word == "start" || word == "TRIM_HORIZON" ? StartAt::Start : StartAt::Latest;
  };
  command.add_option_function<std::string>("--from", store_from, "Where in the stream to begin")
      ->check(CLI::IsMember({"start", "latest", "TRIM_HORIZON", "LATEST"}).description(""))
      ->type_name("start|latest")
      ->default_str(options.from == StartAt::Start ? "start" : "latest");
  add_duration(command, "--poll-interval", options.poll_interval, 1ms,
               "How often to ask a quiet shard for records")
      ->default_str("30ms");
}

void add_endpoint_option(CLI::App& command, std::string& endpoint) {
  command
      .add_option("--endpoint", endpoint,
                  "The server; else AWS_ENDPOINT_URL[_DYNAMODB], else http://127.0.0.1:8000")
      ->type_name("URL");
}

CLI::Option* add_source_options(CLI::App& command, ConsumerOptions& options) {
  add_endpoint_option(command, options.endpoint);
  command.add_flag_callback(
      "--no-follow", [&options] { options.follow = false; }, "Stop at the end of the stream");
  return command
      .add_option("table", options.table, "The table whose stream to read, or kinesis:NAME")
      ->type_name("TABLE");
}

void add_consumer_options(CLI::App& command, ConsumerOptions& options) {
  add_source_options(command, options)->required();
  add_reading_options(command, options);
}

}  // namespace freshet::cli
