#pragma once

#include <cstdint>
#include <string>

namespace freshet::client {

// The settings of the server to be checked.
struct HealthOptions {
  std::string host = "127.0.0.1";
  std::uint16_t port = 8000;
  // Any value means that the server speaks HTTPS.
  std::string tls_certificate_file;
};

// Returns 0 if GET /health answers 200, and otherwise throws.
int run_health(const HealthOptions& options);

}  // namespace freshet::client
