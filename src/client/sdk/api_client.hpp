#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/json.hpp"
#include "base/json_writer.hpp"
#include "client/sdk/endpoint.hpp"
#include "http/client.hpp"
#include "model/error.hpp"

namespace freshet::client {

// The server answered a call with an error.
class CallError : public std::runtime_error {
 public:
  CallError(const std::string& message, std::optional<ErrorCode> code)
      : std::runtime_error(message), code_(code) {}

  bool is(ErrorCode code) const { return code_ == code; }

 private:
  std::optional<ErrorCode> code_;
};

// What to do while a server is unreachable, failing or throttling. Copies share their state.
class RetryPolicy {
 public:
  // For about `patience`, or else for ever. Then it also says when an outage begins and ends.
  explicit RetryPolicy(std::optional<Duration> patience) : patience_(patience) {}

  bool allows_retry(Duration waited, std::string_view cause) const;
  void note_success() const;

 private:
  std::optional<Duration> patience_;
  std::shared_ptr<std::atomic<bool>> in_outage_ = std::make_shared<std::atomic<bool>>(false);
};

// Signed calls to DynamoDB and DynamoDB Streams. For one thread at a time.
class ApiClient {
 public:
  using WriteMembers = std::function<void(JsonWriter&)>;

  ApiClient(Endpoint, RetryPolicy, std::stop_token = {});

  // These throw CallError, Stopped, or the network's error once the policy gives up.
  JsonDocument call(std::string_view operation, const WriteMembers&);
  JsonDocument call_streams(std::string_view operation, const WriteMembers&);
  // Nullopt if there is no such table.
  std::optional<JsonDocument> describe_table(std::string_view name);

  // By the Date header of the last answer, so at most a second behind it.
  Instant server_time() const;

 private:
  JsonDocument send(std::string_view api, std::string_view operation, const std::string& body);
  http::Request signed_request(const std::string& target, const std::string& body) const;

  Endpoint endpoint_;
  RetryPolicy retries_;
  std::stop_token stop_;
  http::Client http_;
  std::string last_date_;
};

}  // namespace freshet::client
