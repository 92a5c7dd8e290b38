#include "cli/service.hpp"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <optional>
#include <set>
#include <stdexcept>
#include <thread>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include "base/log.hpp"
#include "cli/database.hpp"
#include "cli/local_api.hpp"
#include "engine/engine.hpp"
#include "platform/platform.hpp"
#include "server/dispatcher.hpp"

namespace freshet::cli {
namespace {

engine::Options engine_options_for(const ServeOptions& options) {
  engine::Options engine = options.engine;
  engine.accounts_own_buckets = !options.credentials_file.empty() && !options.shared;
  return engine;
}

server::Options access_for(const ServeOptions& options) {
  server::Options access{.test_controls = options.test_controls,
                         .shared = options.shared,
                         .ignores_needless_throughput = options.in_place_of.has_value(),
                         .cors = options.cors,
                         .loopback = http::binds_to_loopback(options.http.host)};
  if (!options.credentials_file.empty()) {
    access.credentials = auth::Credentials::load(options.credentials_file);
  } else if (!access.loopback && !options.allow_anonymous) {
    throw std::runtime_error(fmt::format(
        "--host {} lets other machines in; give --credentials FILE, or --allow-anonymous",
        options.http.host));
  }
  return access;
}

// A launcher gives the server a pipe, which the system closes however the launcher dies.
void stop_when_stdin_ends() {
  std::thread([] {
    char ignored = 0;
    for (ssize_t count = 1; count > 0 || (count < 0 && errno == EINTR);) {
      count = read(STDIN_FILENO, &ignored, 1);
    }
    kill(getpid(), SIGTERM);
  }).detach();
}

std::string dynamodb_local_banner(const ServeOptions& options, std::uint16_t port) {
  if (!options.in_place_of) return "";
  return banner({.port = port,
                 .in_memory = options.database == ":memory:",
                 .db_path = options.in_place_of->db_path,
                 .shared = options.shared,
                 .delays_statuses = options.engine.control_plane_delay > Duration(0),
                 .cors = options.cors});
}

void warn_of_moved_clock(const engine::ClockReading& clock) {
  if (clock.offset == Duration(0)) return;
  log::warning(fmt::format(
      "This database's clock has been advanced by {} s, to {}Z, so TTLs set by the wall clock fall "
      "due early",
      std::chrono::duration<double>(clock.offset).count(), format_timestamp(clock.now)));
}

}  // namespace

struct Service::Parts {
  explicit Parts(ServeOptions given)
      : options(std::move(given)),
        access(access_for(options)),
        store(open_database(options.database, options.sync)),
        engine(*store, engine_options_for(options), metrics),
        dispatcher(server::make_dispatcher(engine, metrics, access)) {}

  void start_jobs() {
    std::call_once(jobs_started, [this] { engine.jobs().start(); });
  }

  const ServeOptions options;
  const server::Options access;
  const std::unique_ptr<storage::Store> store;
  server::Metrics metrics;
  engine::Engine engine;
  const std::unique_ptr<http::Handler> dispatcher;
  std::once_flag jobs_started;
  std::optional<LocalApi> local_api;
  std::optional<http::Server> server;
};

Service::Service(const ServeOptions& options) {
  // With this ignored, a limit on file size fails one write, as a full disk does, instead of
  // killing the server.
  std::signal(SIGXFSZ, SIG_IGN);
  // Dozens of threads with the usual 8 MB each would use up a small limit on address space.
  platform::suggest_thread_stack_size(std::size_t{2} << 20);
  log::configure(options.log);
  parts_ = std::make_unique<Parts>(options);
}

Service::~Service() = default;

project::TemplateOptions Service::template_options() const {
  project::TemplateOptions templates = parts_->options.templates;
  const std::optional<auth::Credentials>& credentials = parts_->access.credentials;
  if (!credentials || parts_->options.shared) return templates;

  std::set<std::string> accounts;
  for (const auto& entry : credentials->by_access_key()) accounts.insert(entry.second.account);
  if (templates.account.empty() && accounts.size() == 1) templates.account = *accounts.begin();
  if (accounts.contains(templates.account)) return templates;
  throw std::runtime_error(
      fmt::format("--account must say which account of the credentials gets the tables: {}",
                  fmt::join(accounts, " or ")));
}

client::Endpoint Service::inner_endpoint(const Namespace& owner) {
  // An index is built, and a deleted table goes, only while the jobs run.
  parts_->start_jobs();
  if (!parts_->local_api) parts_->local_api.emplace(parts_->engine, parts_->options.shared);
  return parts_->local_api->endpoint(owner);
}

void Service::listen() {
  const ServeOptions& options = parts_->options;
  const engine::ClockReading clock = parts_->engine.clock();
  const http::Server& server = parts_->server.emplace(options.http, *parts_->dispatcher);
  warn_of_moved_clock(clock);
  fmt::print("{}Freshet is listening on {}\n", dynamodb_local_banner(options, server.port()),
             server.url());
  std::fflush(stdout);
  if (options.stop_with_stdin) stop_when_stdin_ends();
  parts_->start_jobs();
}

client::Endpoint Service::outer_endpoint(const Namespace& owner) const {
  client::Endpoint endpoint = client::Endpoint::at(*http::Url::parse(parts_->server->url()));
  if (endpoint.url.host == "0.0.0.0" || endpoint.url.host == "::") endpoint.url.host = "127.0.0.1";
  if (endpoint.ca_file.empty()) endpoint.ca_file = parts_->options.http.tls_certificate_file;
  endpoint.region = owner.region;
  endpoint.keys = {owner.account, "local"};
  if (const std::optional<auth::Credentials>& credentials = parts_->access.credentials) {
    for (const auto& [key, profile] : credentials->by_access_key()) {
      if (profile.account == owner.account || parts_->options.shared) endpoint.keys = profile.keys;
    }
  }
  return endpoint;
}

void Service::run() { parts_->server->run(); }

void Service::stop() { parts_->server->stop(); }

}  // namespace freshet::cli
