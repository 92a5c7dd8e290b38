#include "cli/serve.hpp"

#include <csignal>
#include <cstdio>
#include <stdexcept>

#include <fmt/format.h>
#include <pthread.h>

#include "base/log.hpp"
#include "cli/database.hpp"
#include "engine/engine.hpp"
#include "server/dispatcher.hpp"

namespace freshet::cli {
namespace {

server::Options access_for(const ServeOptions& options) {
  server::Options access{.test_controls = options.test_controls,
                         .shared = options.shared,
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

// Dozens of threads with the usual 8 MB each would use up a small limit on address space.
void use_small_thread_stacks() {
  constexpr std::size_t stack_bytes = std::size_t{2} << 20;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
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
  use_small_thread_stacks();
  log::configure(options.log);
  server::Options access = access_for(options);
  const std::unique_ptr<storage::Store> store = open_database(options.database, options.sync);

  server::Metrics metrics;
  engine::Engine engine(*store, options.engine, metrics);
  const auto dispatcher = server::make_dispatcher(engine, metrics, std::move(access));
  const engine::ClockReading clock = engine.clock();
  http::Server server(options.http, *dispatcher);

  warn_of_moved_clock(clock);
  fmt::print("{}Freshet is listening on {}\n", options.banner, server.url());
  std::fflush(stdout);
  engine.jobs().start();
  server.run();
}

}  // namespace freshet::cli
