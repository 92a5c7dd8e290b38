#pragma once

#include <deque>
#include <span>
#include <stop_token>
#include <string_view>

#include "client/sdk/api_client.hpp"
#include "client/sdk/json.hpp"

namespace freshet::client {

// Puts items over several connections, so that a server can commit many batches together.
class ItemWriter {
 public:
  ItemWriter(const Endpoint& endpoint, const RetryPolicy& retries, const std::stop_token& stop);

  // Returns once every item is written. Their keys must differ.
  void write(std::string_view table, std::span<const Json> items);

 private:
  std::deque<ApiClient> connections_;
  std::stop_token stop_;
};

}  // namespace freshet::client
