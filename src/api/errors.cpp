#include "api/errors.hpp"

#include <fmt/core.h>

#include "api/bodies.hpp"
#include "base/json_writer.hpp"
#include "http/limits.hpp"

namespace freshet::api {
namespace {

std::string_view type_prefix(ErrorCode code) {
  switch (code) {
    case ErrorCode::Validation:
      return "com.amazon.coral.validate";
    case ErrorCode::ExpiredIterator:
      return "com.amazonaws.dynamodb.streams.v20120810";
    case ErrorCode::Throttling:
      return "com.amazon.coral.availability";
    case ErrorCode::AccessDenied:
    case ErrorCode::IncompleteSignature:
    case ErrorCode::InvalidSignature:
    case ErrorCode::MissingAuthenticationToken:
    case ErrorCode::Serialization:
    case ErrorCode::UnknownOperation:
    case ErrorCode::UnrecognizedClient:
      return "com.amazon.coral.service";
    default:
      return "com.amazonaws.dynamodb.v20120810";
  }
}

// AWS's model capitalises the member for a few errors, and strict SDKs follow the model.
std::string_view message_member(ErrorCode code) {
  const bool capital = code == ErrorCode::TransactionCanceled ||
                       code == ErrorCode::TransactionInProgress ||
                       code == ErrorCode::IdempotentParameterMismatch;
  return capital ? "Message" : "message";
}

int status_of(const ApiError& error) {
  if (const auto* special = dynamic_cast<const HttpError*>(&error)) return special->status();
  if (error.code() == ErrorCode::InternalServerError) return 500;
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
  http::Response response = json_response(json_object([&](JsonWriter& out) {
    out.string("__type", fmt::format("{}#{}", type_prefix(error.code()), name_of(error.code())));
    if (!error.message().empty()) out.string(message_member(error.code()), error.message());
    if (!error.extra_members().empty()) out.raw(error.extra_members());
  }));
  response.result(status_of(error));
  return response;
}

}  // namespace freshet::api
