#include "client/trigger/http_function.hpp"

#include <string_view>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "client/sdk/json.hpp"

namespace freshet::client {
namespace {

// The emulator serves this one path, and fails if a second call arrives during the first.
constexpr std::string_view emulator_path = "/2015-03-31/functions/function/invocations";

// Lambda and SAM flag a function's error with a header. The emulator sends 200 and only the body.
bool is_function_error(const http::Response& response) {
  if (http::find_header(response, "X-Amz-Function-Error")) return true;
  if (response.body().starts_with("Task timed out after")) return true;
  const auto body = parse_json(response.body());
  return body &&
         !(text_at(*body, {"errorType"}).empty() && text_at(*body, {"errorMessage"}).empty());
}

Invocation invocation_from(http::Response response) {
  if (response.result_int() / 100 != 2) {
    const std::string words = excerpt(response.body());
    return {.failure = fmt::format("status {}{}{}", response.result_int(),
                                   words.empty() ? "" : ": ", words)};
  }
  if (is_function_error(response))
    return {.failure = "function error: " + excerpt(response.body())};
  return {.answer = std::move(response.body())};
}

}  // namespace

Invocation HttpFunction::invoke(const std::string& event) {
  if (url_.target != emulator_path) return post(event);
  const Lock one_at_a_time(emulator_mutex_);
  return post(event);
}

Invocation HttpFunction::post(const std::string& event) const {
  http::Request request(http::Verb::post, url_.target, 11, event);
  request.insert("Content-Type", "application/json");
  // A kept connection would let one shard hold a single-threaded handler against the others, and
  // could close under a call, which would count against the batch.
  request.insert("Connection", "close");
  try {
    return invocation_from(http::Client(url_, options_).send(request));
  } catch (const http::NetworkError& error) {
    return {.reached = error.was_sent(), .failure = error.what()};
  }
}

}  // namespace freshet::client
