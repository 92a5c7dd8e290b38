#pragma once

#include <chrono>
#include <cstddef>

#include "base/time.hpp"

namespace freshet::http {

// What a server allows its clients. docs/security.md lists the defaults.
struct Limits {
  std::size_t max_header_bytes = std::size_t{32} << 10;
  // A Content-Length above this is refused before the body is read.
  std::size_t max_body_bytes = std::size_t{16} << 20;
  // The capacity of the ByteBudget, which all request bodies share.
  std::size_t max_bytes_in_flight = std::size_t{32} << 20;
  std::size_t max_connections = 4096;
  // The time allowed between requests. SDKs drop a pooled connection sooner, so they never send a
  // request down one that the server is closing.
  Duration idle_timeout = std::chrono::minutes(5);
  // The time allowed to send one whole request, or to receive one whole response.
  Duration slow_client_timeout = std::chrono::seconds(60);
};

// Why the server turned a request away before its handler saw it. The usual statuses are 400, 431,
// 413 and 503, in this order.
enum class Refusal { Malformed, HeadersTooLarge, BodyTooLarge, Overloaded };

}  // namespace freshet::http
