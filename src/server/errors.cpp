#include "server/errors.hpp"

#include <fmt/format.h>

#include "api/protocol/error_json.hpp"
#include "http/limits.hpp"
#include "server/bodies.hpp"

namespace freshet::server {
namespace {

int status_of(const ApiError& error) {
  if (const auto* special = dynamic_cast<const HttpError*>(&error)) return special->status();
  if (error.code() == ErrorCode::InternalServerError) return 500;
  if (error.code() == ErrorCode::ReplicatedWriteConflict) return 409;
  return error.code() == ErrorCode::ServiceUnavailable ? 503 : 400;
}

}  // namespace

ApiError overloaded() {
  return {ErrorCode::Throttling, "The server is overloaded. Retry after a short wait."};
}

HttpError error_for(http::Refusal refusal) {
  switch (refusal) {
    case http::Refusal::HeadersTooLarge:
      return {431, validation_error("The request's headers are too large")};
    case http::Refusal::BodyTooLarge:
      return {413, validation_error(fmt::format("The request's body is larger than {} bytes",
                                                http::Limits{}.max_body_bytes))};
    case http::Refusal::Overloaded:
      return {503, overloaded()};
    case http::Refusal::Malformed:
      break;
  }
  return {400, {ErrorCode::Serialization, "The request is not valid HTTP"}};
}

http::Response error_response(const ApiError& error) {
  http::Response response = json_response({api::error_json(error)});
  response.result(status_of(error));
  return response;
}

}  // namespace freshet::server
