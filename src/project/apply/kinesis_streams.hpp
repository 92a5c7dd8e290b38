#pragma once

#include <stop_token>

#include "client/sdk/api_client.hpp"
#include "project/apply/deployment.hpp"

namespace freshet::project {

// What it would take to make the server's Kinesis stream what is declared.
TableChange change_for_stream(client::ApiClient& api, const DeclaredStream& stream,
                              const std::stop_token& stop);

// Does that, and returns once the stream is ACTIVE, with whether it is new.
bool apply_stream(client::ApiClient& api, const DeclaredStream& stream,
                  const std::stop_token& stop);

}  // namespace freshet::project
