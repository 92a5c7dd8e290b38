#include "http/io_thread.hpp"

#include <algorithm>
#include <chrono>
#include <exception>
#include <new>
#include <utility>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/post.hpp>

#include "base/spinner.hpp"

namespace freshet::http {
namespace {

Duration tick_for(const Limits& limits) {
  const Duration shortest = std::min(limits.idle_timeout, limits.slow_client_timeout);
  return std::clamp<Duration>(shortest / 4, std::chrono::milliseconds(1), std::chrono::seconds(1));
}

}  // namespace

IoThread::IoThread(ServerState& server) : server_(server) { age_connections_periodically(); }

void IoThread::run() {
  Spinner spinner;
  const auto ran_any = [this] { return context_.poll() > 0 || context_.stopped(); };
  while (!context_.stopped()) {
    try {
      if (!spinner.spin_until(ran_any)) context_.run_one();
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch)
      // Unwinding has dropped the connection whose read or write ran out of memory.
    }
  }
}

void IoThread::adopt(Socket socket) {
  asio::co_spawn(executor(), serve(std::move(socket)), [](const std::exception_ptr& thrown) {
    if (thrown) std::rethrow_exception(thrown);
  });
}

void IoThread::stop() {
  asio::post(context_, [this] {
    stopping_ = true;
    for (Connection& connection : connections_) connection.wind_down();
    if (is_drained()) ticker_.cancel();
  });
}

Awaitable<void> IoThread::serve(Socket socket) {
  if (stopping_) co_return;
  Connection connection(std::move(socket), server_);
  connections_.push_back(connection);
  co_await connection.serve();
  connection.unlink();
  if (is_drained()) ticker_.cancel();
}

void IoThread::age_connections_periodically() {
  const Duration tick = tick_for(server_.limits);
  ticker_.expires_after(tick);
  // It is noexcept because a loop that had lost its ticker would never time a client out.
  // NOLINTNEXTLINE(bugprone-exception-escape)
  ticker_.async_wait([this, tick](const beast::error_code&) noexcept {
    if (is_drained()) return;
    for (Connection& connection : connections_) connection.age(tick);
    age_connections_periodically();
  });
}

}  // namespace freshet::http
