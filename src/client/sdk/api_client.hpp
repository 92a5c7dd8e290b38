#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/time.hpp"
#include "client/sdk/endpoint.hpp"
#include "client/sdk/json.hpp"
#include "http/client.hpp"
#include "model/error.hpp"

namespace freshet::client {

// The server answered a call with an error.
class CallError : public std::runtime_error {
 public:
  // `context` names the call and the kind of error. `reason` is the server's own message.
  CallError(const std::string& context, const std::string& reason, std::optional<ErrorCode> code)
      : std::runtime_error(context + reason), reason_at_(context.size()), code_(code) {}

  bool is(ErrorCode code) const { return code_ == code; }
  std::string_view reason() const { return std::string_view(what()).substr(reason_at_); }

 private:
  std::size_t reason_at_;
  std::optional<ErrorCode> code_;
};

// What to do while a server is unreachable, failing or throttling. Copies share their state.
class RetryPolicy {
 public:
  // A call is retried for about `timeout`. With none it is retried for ever, and the user is told
  // when an outage begins and ends.
  explicit RetryPolicy(std::optional<Duration> timeout) : timeout_(timeout) {}

  // Whether to repeat a call that began `waited` ago, and has just failed for this cause.
  bool allows_retry(Duration waited, std::string_view cause) const;
  void note_success() const;

 private:
  std::optional<Duration> timeout_;
  std::shared_ptr<std::atomic<bool>> in_outage_ = std::make_shared<std::atomic<bool>>(false);
};

// Signed calls to DynamoDB, DynamoDB Streams and Kinesis. For one thread at a time.
class ApiClient {
 public:
  ApiClient(Endpoint endpoint, RetryPolicy retries, std::stop_token stop = {});

  // These throw CallError, Stopped, or the network's error once the policy gives up.
  Json call(std::string_view operation, const Json& request);
  // For a request that is JSON text already.
  Json call_with_text(std::string_view operation, const std::string& request);
  Json call_streams(std::string_view operation, const Json& request);
  Json call_kinesis(std::string_view operation, const Json& request);
  // Posts to /_freshet/ROUTE.
  Json control(std::string_view route, const Json& request);
  // Gets /_freshet/status.
  Json status();

  // Nullopt if there is no such table.
  std::optional<Json> describe_table(std::string_view name);

  // The server's clock at its last answer, to the second, from the Date header.
  Instant server_time() const;
  // Whether Freshet said that a fault shaped its last answer.
  bool last_was_injected() const { return last_was_injected_; }

 private:
  Json call_target(std::string_view api, std::string_view operation, const std::string& body);
  // `name` stands for the request in errors.
  Json send(std::string_view name, const http::Request& unsigned_request);
  http::Request post_to_route(std::string_view route, const std::string& body) const;
  http::Request post(const std::string& path, const std::string& body) const;

  Endpoint endpoint_;
  RetryPolicy retries_;
  std::stop_token stop_;
  http::Client http_;
  std::string last_date_;
  bool last_was_injected_ = false;
};

}  // namespace freshet::client
