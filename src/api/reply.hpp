#pragma once

#include <chrono>
#include <exception>
#include <functional>
#include <optional>
#include <string>

#include "base/json_writer.hpp"
#include "http/byte_budget.hpp"
#include "http/limits.hpp"
#include "http/message.hpp"
#include "model/error.hpp"

namespace freshet::api {

class Meter;

struct Responder {
  std::function<void(http::Response)> deliver;
  const http::ByteBudget* budget;
};

// The way to answer one request. Copy it freely, and answer exactly once, from any thread.
// An operation that throws is answered for; so it must not throw once it has answered.
class Reply {
 public:
  Reply(const http::Request& request, Responder responder, Meter& meter)
      : request_(&request), responder_(std::move(responder)), meter_(&meter) {}

  // Answers with the object whose members `write_members(JsonWriter&)` writes, or with the error
  // that it throws.
  template <class Members>
  void send(const Members& write_members) const {
    JsonWriter out;
    try {
      out.reserve(usual_bytes);
      out.object([&] { write_members(out); });
    } catch (...) {
      fail(std::current_exception());
      return;
    }
    send_json(std::move(out).take());
  }
  void send_empty() const { send_json("{}"); }
  // For what is not JSON.
  void send_response(http::Response) const;

  // Anything but an ApiError is logged, and answered as a retryable 500.
  void fail(const std::exception_ptr&) const;
  void fail(const ApiError&) const;

  // Until it is answered.
  const http::Request& request() const { return *request_; }
  bool answers_are_backed_up() const { return responder_.budget->is_backed_up(); }

  // Lets the page that sent the request read the answer.
  void allow_origin() { cross_origin_ = true; }

 private:
  // Enough for most answers, and still within the allocator's fastest size classes.
  static constexpr std::size_t usual_bytes = 1000;

  void send_json(std::string body) const;
  void finish(http::Response, std::optional<ErrorCode>, std::string_view cause = {}) const;

  const http::Request* request_;
  Responder responder_;
  Meter* meter_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  bool cross_origin_ = false;
};

// The answer to a request that was turned away before it was read.
http::Response refusal_response(http::Refusal, Meter&);

}  // namespace freshet::api
