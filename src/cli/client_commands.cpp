#include "cli/client_commands.hpp"

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include <CLI/CLI.hpp>

#include "base/quantity.hpp"
#include "cli/flag_set.hpp"
#include "client/copy/copy.hpp"
#include "client/sdk/health.hpp"
#include "client/tail/tail.hpp"
#include "client/trigger/trigger.hpp"

namespace freshet::cli {
namespace {

using namespace client;
using namespace std::chrono_literals;
using Action = std::function<int()>;

constexpr const char* about_keys = R"(
Requests are signed with AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_REGION,
or else as key "local" in us-east-1. Use the same key and region as your application.)";

// Makes the options that a command's flags fill in. Choosing the command sets `action` to run it
// with them.
template <class Options>
Options& bind_options(CLI::App& command, Action& action, int (*run)(const Options&)) {
  const auto options = std::make_shared<Options>();
  command.callback([&action, options, run] { action = [options, run] { return run(*options); }; });
  return *options;
}

CLI::Option* add_duration(CLI::App& command, const std::string& name, Duration& value,
                          Duration least, const std::string& help) {
  const auto store = [&value, name, least](const std::string& text) {
    const auto duration = parse_duration(text);
    if (!duration) throw CLI::ValidationError(name, "needs a duration such as 250ms, 5s or 2m");
    if (*duration < least) throw CLI::ValidationError(name, "is too short");
    value = *duration;
  };
  return command.add_option_function<std::string>(name, store, help)->type_name("DURATION");
}

void add_consumer_options(CLI::App& command, ConsumerOptions& options) {
  command.add_option("table", options.table, "The table whose stream to read")
      ->type_name("TABLE")
      ->required();
  command
      .add_option("--endpoint", options.endpoint,
                  "The server; else AWS_ENDPOINT_URL[_DYNAMODB], else http://127.0.0.1:8000")
      ->type_name("URL");
  const auto store_from = [&options](const std::string& word) {
    options.from = word == "start" ? StartAt::Start : StartAt::Latest;
  };
  command.add_option_function<std::string>("--from", store_from, "Where in the stream to begin")
      ->check(CLI::IsMember({"start", "latest"}).description(""))
      ->type_name("start|latest")
      ->default_str(options.from == StartAt::Start ? "start" : "latest");
  command.add_flag_callback(
      "--no-follow", [&options] { options.follow = false; }, "Stop at the end of the stream");
  add_duration(command, "--poll-interval", options.poll_interval, 1ms,
               "How often to ask a quiet shard for records")
      ->default_str("30ms");
}

void add_health(CLI::App& app, Action& action) {
  CLI::App& command =
      *app.add_subcommand("health", "Exit 0 if a server on this machine is healthy");
  HealthOptions& options = bind_options(command, action, run_health);
  command.add_option("--host", options.host, "The address that the server listens on")
      ->envname("FRESHET_HOST")
      ->capture_default_str();
  read_variable(command.add_option("--port", options.port, "Its port"), "FRESHET_PORT")
      ->capture_default_str();
  command.add_option("--tls-cert", options.tls_certificate_file, "If set, use HTTPS")
      ->envname("FRESHET_TLS_CERT")
      ->type_name("FILE");
  command.footer(R"(Examples:
  freshet health --port 8001
  HEALTHCHECK CMD ["freshet", "health"])");
}

void add_copy(CLI::App& app, Action& action) {
  CLI::App& command = *app.add_subcommand("copy", "Copy tables from one endpoint to another");
  CopyOptions& options = bind_options(command, action, run_copy);
  command.add_option("tables", options.tables, "The tables to copy; all, if none is named")
      ->type_name("TABLE");
  command.add_option("--from", options.from, "The source")->type_name("URL")->required();
  command.add_option("--to", options.to, "The destination, which must have none of the tables")
      ->type_name("URL")
      ->required();
  command.add_option("--to-region", options.to_region, "The destination's region, if it differs")
      ->type_name("REGION");
  command.footer(std::string(R"(Examples:
  freshet copy --from http://localhost:8001 --to http://localhost:8000
  freshet copy --from http://localhost:8001 --to http://localhost:8000 orders customers
)") + about_keys);
}

void add_tail(CLI::App& app, Action& action) {
  CLI::App& command = *app.add_subcommand("tail", "Print a table's changes as they happen");
  TailOptions& options = bind_options(command, action, run_tail);
  add_consumer_options(command, options.consumer);
  command.add_flag("--json", options.json, "Print each whole record as a line of JSON");
  command.footer(std::string(R"(Examples:
  freshet tail orders
  freshet tail orders --from start --no-follow --json | jq .dynamodb.Keys
)") + about_keys);
}

void add_delivery_options(CLI::App& command, TriggerOptions& options) {
  command
      .add_option("--batch-size", options.consumer.batch_size,
                  "The most records in an event, to 10000")
      ->check(CLI::Range(1, 10'000).description(""))
      ->type_name("N")
      ->capture_default_str();
  add_duration(command, "--batch-window", options.consumer.batch_window, 0s,
               "How long to wait for a batch to fill")
      ->default_str("0s");
  command.add_option("--filter", options.filters, "Deliver only what matches; repeat it for 'or'")
      ->type_name("PATTERN")
      ->allow_extra_args(false);
  add_duration(command, "--timeout", options.timeout, 1ms, "How long the handler may take")
      ->default_str("15m");
  const auto store_retries = [&options](int count) {
    options.rules.max_retries = count < 0 ? std::nullopt : std::optional(count);
  };
  command
      .add_option_function<int>("--max-retries", store_retries, "Then give a batch up; -1: never")
      ->check(CLI::Range(-1, 10'000).description(""))
      ->type_name("N")
      ->default_str("-1");
  command.add_flag("--bisect", options.rules.bisect,
                   "Halve a failed batch, to find the bad record");
  command
      .add_option("--on-failure", options.on_failure_file, "Append what is given up to this file")
      ->type_name("FILE");
  command.add_option("--checkpoint", options.consumer.checkpoint_file, "Keep the position here")
      ->type_name("FILE");
}

void add_trigger(CLI::App& app, Action& action) {
  CLI::App& command =
      *app.add_subcommand("trigger", "Call a handler with a table's changes, as Lambda would");
  TriggerOptions& options = bind_options(command, action, run_trigger);
  add_consumer_options(command, options.consumer);
  command.add_option("--url", options.url, "POST each event here")->type_name("URL");
  command.add_option("--exec", options.command, "Or pipe each event to this shell command")
      ->type_name("COMMAND");
  add_delivery_options(command, options);
  command.footer(std::string(R"(Examples:
  freshet trigger orders --url http://localhost:9000/2015-03-31/functions/function/invocations
  freshet trigger orders --exec 'python3 handle.py' --filter '{"eventName":["INSERT"]}'
  freshet trigger orders --url http://localhost:3000/ --checkpoint orders.checkpoint \
      --max-retries 3 --bisect --on-failure failed.jsonl
)") + about_keys);
}

}  // namespace

void add_client_commands(CLI::App& app, Action& action) {
  add_tail(app, action);
  add_trigger(app, action);
  add_copy(app, action);
  add_health(app, action);
}

}  // namespace freshet::cli
