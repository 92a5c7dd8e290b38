#include "client/sdk/health.hpp"

#include <chrono>
#include <stdexcept>

#include <fmt/format.h>

#include "http/client.hpp"

namespace freshet::client {
namespace {

// A server that listens on every address is reached on loopback.
std::string reachable(std::string host) {
  std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
  return host == "0.0.0.0" || host == "::" ? "127.0.0.1" : host;
}

unsigned health_status(const http::Url& url) try {
  // The certificate seldom names the loopback address, and nothing secret is sent, so any will do.
  http::Client client(url, {.timeout = std::chrono::seconds(5), .verify_certificate = false});
  return client.send({http::Verb::get, "/health", 11}).result_int();
} catch (const http::NetworkError& error) {
  if (url.secure || !error.was_sent()) throw;
  throw std::runtime_error(fmt::format("{}. If it serves HTTPS, give --tls-cert", error.what()));
}

}  // namespace

int run_health(const HealthOptions& options) {
  const http::Url url{.secure = !options.tls_certificate_file.empty(),
                      .host = reachable(options.host),
                      .port = options.port};
  const unsigned status = health_status(url);
  if (status != 200) {
    throw std::runtime_error(fmt::format("{} is not healthy: status {}", url.origin(), status));
  }
  fmt::print("{} is healthy\n", url.origin());
  return 0;
}

}  // namespace freshet::client
