#include "cli/serve.hpp"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <stdexcept>
#include <thread>

#include <fmt/format.h>
#include <unistd.h>

#include "base/log.hpp"
#include "cli/database.hpp"
#include "engine/engine.hpp"
#include "platform/platform.hpp"
#include "server/dispatcher.hpp"

namespace freshet::cli {
namespace {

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

void serve(const ServeOptions& options) {
  // With this ignored, a limit on file size fails one write, as a full disk does, instead of
  // killing the server.
  std::signal(SIGXFSZ, SIG_IGN);
  // Dozens of threads with the usual 8 MB each would use up a small limit on address space.
  platform::suggest_thread_stack_size(std::size_t{2} << 20);
  log::configure(options.log);
  server::Options access = access_for(options);
  const std::unique_ptr<storage::Store> store = open_database(options.database, options.sync);

  server::Metrics metrics;
  engine::Engine engine(*store, options.engine, metrics);
  const auto dispatcher = server::make_dispatcher(engine, metrics, std::move(access));
  const engine::ClockReading clock = engine.clock();
  http::Server server(options.http, *dispatcher);

  warn_of_moved_clock(clock);
  fmt::print("{}Freshet is listening on {}\n", dynamodb_local_banner(options, server.port()),
             server.url());
  std::fflush(stdout);
  if (options.stop_with_stdin) stop_when_stdin_ends();
  engine.jobs().start();
  server.run();
}

}  // namespace freshet::cli
