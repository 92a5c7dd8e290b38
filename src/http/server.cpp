#include "http/server.hpp"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <deque>
#include <exception>
#include <optional>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <fmt/format.h>
#include <sys/resource.h>

#include "base/log.hpp"
#include "http/io_thread.hpp"
#include "http/tls.hpp"
#include "http/url.hpp"

namespace freshet::http {
namespace {

using asio::ip::tcp;
using boost::system::error_code;

// How many connections beyond the limit may wait for their refusal. More stay in the backlog.
constexpr std::size_t max_surplus_connections = 256;
constexpr auto accept_pause = std::chrono::milliseconds(50);

asio::ip::address address_of(const std::string& host) {
  error_code error;
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  auto literal = asio::ip::make_address(bracketed ? host.substr(1, host.size() - 2) : host, error);
  if (!error) return literal;

  asio::io_context context;
  const auto found = tcp::resolver(context).resolve(host, "0", tcp::resolver::flags(), error);
  if (error) {
    throw std::runtime_error(fmt::format("cannot listen on '{}': {}", host, error.message()));
  }
  // A client that resolves the same name is surest to try IPv4.
  for (const auto& entry : found) {
    if (entry.endpoint().address().is_v4()) return entry.endpoint().address();
  }
  return found.begin()->endpoint().address();
}

// The usual soft limit of 1,024 descriptors is below the limit on connections.
void raise_descriptor_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

// A server of plain HTTP has no context, and so does not wait for OpenSSL to start.
std::optional<asio::ssl::context> tls_for(const ServerOptions& options) {
  if (options.tls_certificate_file.empty() != options.tls_key_file.empty()) {
    throw std::runtime_error("TLS needs both a certificate and its key");
  }
  if (options.tls_certificate_file.empty()) return std::nullopt;
  return server_tls_context(options.tls_certificate_file, options.tls_key_file);
}

std::deque<IoThread> make_threads(unsigned count, ServerState& state) {
  std::deque<IoThread> threads;
  while (threads.size() < std::max(count, 1U)) threads.emplace_back(state);
  return threads;
}

}  // namespace

// Accepts on the first I/O thread, and deals the connections out to all of them in turn.
class Server::Listener {
 public:
  Listener(const ServerOptions& options, Handler& handler)
      : state_{.handler = handler, .limits = options.limits, .tls = tls_for(options)},
        threads_(make_threads(options.threads, state_)) {
    raise_descriptor_limit();
    listen({address_of(options.host), options.port});
    signals_.async_wait([this](const error_code& error, int) {
      if (!error) stop();
    });
    // A server that can no longer accept must end, and not stay up deaf.
    asio::co_spawn(executor(), accept(), [](const std::exception_ptr& thrown) {
      if (thrown) std::terminate();
    });
  }

  const Url& url() const { return url_; }

  void run() {
    std::vector<std::jthread> others;
    for (std::size_t i = 1; i < threads_.size(); ++i) {
      others.emplace_back([&thread = threads_[i]] { thread.run(); });
    }
    threads_.front().run();
  }

  void stop() {
    asio::post(executor(), [this] {
      if (!acceptor_.is_open()) return;
      acceptor_.close();
      pause_.cancel();
      // A second signal then ends the process at once.
      signals_.clear();
      signals_.cancel();
      for (IoThread& thread : threads_) thread.stop();
    });
  }

 private:
  Executor executor() { return threads_.front().executor(); }

  void listen(const tcp::endpoint& endpoint) {
    url_ = {.secure = state_.tls.has_value(),
            .host = endpoint.address().to_string(),
            .port = endpoint.port()};
    try {
      acceptor_.open(endpoint.protocol());
      acceptor_.set_option(tcp::acceptor::reuse_address(true));
      if (endpoint.address().is_v6()) acceptor_.set_option(asio::ip::v6_only(false));
      acceptor_.bind(endpoint);
      acceptor_.listen();
    } catch (const boost::system::system_error& failure) {
      throw std::runtime_error(fmt::format("cannot listen on {} port {}: {}", url_.host, url_.port,
                                           failure.code().message()));
    }
    url_.port = acceptor_.local_endpoint().port();
  }

  Awaitable<void> accept() {
    for (std::size_t accepted = 0; acceptor_.is_open();) {
      if (state_.connections >= state_.limits.max_connections + max_surplus_connections) {
        co_await pause_accepting("too many connections");
        continue;
      }
      IoThread& thread = threads_[accepted % threads_.size()];
      Socket peer(thread.executor());
      error_code error;
      co_await acceptor_.async_accept(peer, asio::redirect_error(use_awaitable, error));
      if (!acceptor_.is_open()) break;
      if (error) {
        const std::string cause = error.message();
        co_await pause_accepting(cause);
        continue;
      }
      thread.adopt(std::move(peer));
      ++accepted;
    }
  }

  // Trying again at once would spin, since a cause such as having no descriptor left persists.
  Awaitable<void> pause_accepting(std::string_view cause) {
    if (const auto now = std::chrono::steady_clock::now(); now >= next_warning_) {
      log::warning(fmt::format("new connections must wait: {}", cause));
      next_warning_ = now + std::chrono::minutes(1);
    }
    pause_.expires_after(accept_pause);
    error_code cancelled;
    co_await pause_.async_wait(asio::redirect_error(use_awaitable, cancelled));
  }

  ServerState state_;
  std::deque<IoThread> threads_;
  tcp::acceptor acceptor_{executor()};
  asio::steady_timer pause_{executor()};
  asio::signal_set signals_{executor(), SIGTERM, SIGINT};
  Url url_;
  std::chrono::steady_clock::time_point next_warning_;
};

bool binds_to_loopback(const std::string& host) { return address_of(host).is_loopback(); }

Server::Server(const ServerOptions& options, Handler& handler)
    : listener_(std::make_unique<Listener>(options, handler)) {}

Server::~Server() = default;

std::uint16_t Server::port() const { return listener_->url().port; }

std::string Server::url() const { return listener_->url().origin(); }

void Server::run() { listener_->run(); }

void Server::stop() { listener_->stop(); }

}  // namespace freshet::http
