#pragma once

#include <chrono>
#include <cstddef>

#include "base/time.hpp"

namespace freshet::http {

struct Limits {
  std::size_t max_header_bytes = std::size_t{32} << 10;
  // Checked before the body is read.
  std::size_t max_body_bytes = std::size_t{16} << 20;
  // All request bodies together, from each byte's arrival to the answer. Handling one takes up to
  // eight times its size. Small requests may exceed this by a quarter, so large ones starve nobody.
  std::size_t max_bytes_in_flight = std::size_t{32} << 20;
  std::size_t max_connections = 4096;
  // Between requests. Longer than SDKs keep a pooled connection, so that they are the ones to
  // close.
  Duration idle_timeout = std::chrono::minutes(5);
  // To send one whole request, or to receive one whole response.
  Duration slow_client_timeout = std::chrono::seconds(60);
};

}  // namespace freshet::http
