#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "auth/credentials.hpp"
#include "engine/engine.hpp"
#include "http/handler.hpp"
#include "server/metrics.hpp"

namespace freshet::server {

struct Options {
  bool test_controls = false;
  // Puts every key and region in one namespace, as DynamoDB Local's -sharedDb does.
  bool shared = false;
  // Takes ProvisionedThroughput for a table on demand, which AWS refuses and DynamoDB Local allows.
  bool ignores_needless_throughput = false;
  // With these, signatures are checked.
  std::optional<auth::Credentials> credentials;
  // The web origins that may call, such as "http://localhost:3000", or "*" for all.
  std::vector<std::string> cors;
  // Whether the server can be reached from this machine alone.
  bool loopback = true;
};

// Makes the handler of everything that the server answers. Destroy it once no request is in flight,
// and before the engine and the metrics. Throws std::runtime_error if `cors` has a bad entry.
std::unique_ptr<http::Handler> make_dispatcher(engine::Engine& engine, Metrics& metrics,
                                               Options options);

}  // namespace freshet::server
