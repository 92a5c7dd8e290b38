#include "client/sdk/api_client.hpp"

#include <chrono>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "auth/signature.hpp"
#include "base/printable.hpp"
#include "client/terminal.hpp"
#include "client/waiting.hpp"
#include "http/date.hpp"

namespace freshet::client {
namespace {

std::optional<Json> answer_in(const http::Response& response) {
  if (response.result_int() != 200) return std::nullopt;
  // TagResource and UntagResource have no body.
  if (response.body().empty()) return Json::object();
  return parse_json(response.body());
}

CallError error_in(const http::Response& response, const std::string& call) {
  const auto body = parse_json(response.body());
  std::string type = body ? text_at(*body, {"__type"}) : "";
  if (type.empty()) {
    return {fmt::format("{} got status {} and no DynamoDB answer", call, response.result_int()),
            "",
            {}};
  }
  type.erase(0, type.rfind('#') + 1);
  // AWS spells this member in either case, depending on the error.
  const std::string message =
      fmt::format("{}{}", text_at(*body, {"message"}), text_at(*body, {"Message"}));
  return {printable(fmt::format("{} failed: {}: ", call, type)), printable(message),
          error_code_named(type)};
}

bool is_transient(unsigned status, const CallError& error) {
  using enum ErrorCode;
  return status >= 500 || status == 429 || error.is(Throttling) || error.is(LimitExceeded) ||
         error.is(ProvisionedThroughputExceeded) || error.is(RequestLimitExceeded);
}

}  // namespace

bool RetryPolicy::allows_retry(Duration waited, std::string_view cause) const {
  if (timeout_) return waited < *timeout_;
  if (!in_outage_->exchange(true)) notice(fmt::format("{}; trying again", cause));
  return true;
}

void RetryPolicy::note_success() const {
  if (in_outage_->exchange(false)) notice("the server is answering again");
}

ApiClient::ApiClient(Endpoint endpoint, RetryPolicy retries, std::stop_token stop)
    : endpoint_(std::move(endpoint)),
      retries_(std::move(retries)),
      stop_(std::move(stop)),
      http_(endpoint_.url, {.ca_file = endpoint_.ca_file}) {}

Json ApiClient::call(std::string_view operation, const Json& request) {
  return call_with_text(operation, json_text(request));
}

Json ApiClient::call_with_text(std::string_view operation, const std::string& request) {
  return call_target("DynamoDB_20120810", operation, request);
}

Json ApiClient::call_streams(std::string_view operation, const Json& request) {
  return call_target("DynamoDBStreams_20120810", operation, json_text(request));
}

Json ApiClient::call_kinesis(std::string_view operation, const Json& request) {
  return call_target("Kinesis_20131202", operation, json_text(request));
}

std::optional<Json> ApiClient::describe_table(std::string_view name) {
  try {
    return call("DescribeTable", {{"TableName", name}});
  } catch (const CallError& error) {
    if (!error.is(ErrorCode::ResourceNotFound)) throw;
    return std::nullopt;
  }
}

Instant ApiClient::server_time() const {
  return http::parse_date(last_date_).value_or(wall_clock_now());
}

Json ApiClient::control(std::string_view route, const Json& request) {
  return send(route, post_to_route(route, json_text(request)));
}

Json ApiClient::status() {
  http::Request request = post_to_route("status", "");
  request.method(http::Verb::get);
  return send("status", request);
}

http::Request ApiClient::post_to_route(std::string_view route, const std::string& body) const {
  std::string_view base = endpoint_.url.target;
  if (base.ends_with('/')) base.remove_suffix(1);
  return post(fmt::format("{}/_freshet/{}", base, route), body);
}

Json ApiClient::call_target(std::string_view api, std::string_view operation,
                            const std::string& body) {
  http::Request request = post(endpoint_.url.target, body);
  if (api.starts_with("Kinesis")) request.set("Content-Type", "application/x-amz-json-1.1");
  request.insert("X-Amz-Target", fmt::format("{}.{}", api, operation));
  return send(operation, request);
}

Json ApiClient::send(std::string_view name, const http::Request& unsigned_request) {
  const auto began = std::chrono::steady_clock::now();
  const auto may_retry = [&](const std::exception& cause) {
    const auto waited = std::chrono::floor<Duration>(std::chrono::steady_clock::now() - began);
    return retries_.allows_retry(waited, cause.what());
  };
  for (Backoff backoff(std::chrono::seconds(1));; pause(backoff.next(), stop_)) {
    throw_if_stopped(stop_);
    try {
      http::Request request = unsigned_request;
      auth::sign(request, endpoint_.keys, endpoint_.region, wall_clock_now());
      const http::Response response =
          endpoint_.in_process ? endpoint_.in_process(request) : http_.send(std::move(request));
      last_date_ = http::header(response, "Date");
      last_was_injected_ = http::find_header(response, "x-freshet-fault").has_value();
      if (auto answer = answer_in(response)) {
        retries_.note_success();
        return *std::move(answer);
      }
      const CallError error =
          error_in(response, fmt::format("{} at {}", name, endpoint_.url.origin()));
      if (!is_transient(response.result_int(), error) || !may_retry(error)) throw CallError(error);
    } catch (const http::NetworkError& error) {
      if (!may_retry(error)) throw;
    }
  }
}

http::Request ApiClient::post(const std::string& path, const std::string& body) const {
  http::Request request(http::Verb::post, path, 11, body);
  request.insert("Host", endpoint_.url.authority());
  request.insert("Content-Type", "application/x-amz-json-1.0");
  return request;
}

}  // namespace freshet::client
