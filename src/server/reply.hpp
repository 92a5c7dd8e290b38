#pragma once

#include <chrono>
#include <exception>
#include <optional>
#include <string>

#include "http/limits.hpp"
#include "http/message.hpp"
#include "model/error.hpp"
#include "server/metrics.hpp"

namespace freshet::server {

// The answer to one request, as it takes shape. One thread at a time may use it.
class Reply {
 public:
  Reply(const http::Request& request, Meter& meter, bool is_kinesis)
      : request_(request), meter_(meter), is_kinesis_(is_kinesis) {}

  // Lets the web page that sent the request read the answer.
  void allow_origin() { cross_origin_ = true; }

  // These set the answer, and compress it on the calling thread if the client allows that.
  void send(http::Response response);
  void fail(const ApiError& error);
  // Anything but an ApiError is logged, and answered as a retryable 500.
  void fail(const std::exception_ptr& thrown);

  // Has the connection closed in place of an answer.
  void disconnect();
  bool has_failed() const { return error_.has_value(); }

  // Adds the headers that every answer carries, then counts and logs it.
  http::Response finish() &&;

 private:
  const http::Request& request_;
  Meter& meter_;
  bool is_kinesis_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  bool cross_origin_ = false;
  http::Response response_;
  std::optional<ErrorCode> error_;
  // Why the server failed. It may describe the database, so only the log gets it.
  std::string cause_;
};

// The answer to a request that was turned away before it was read.
http::Response refusal_response(http::Refusal refusal, Meter& meter);

}  // namespace freshet::server
