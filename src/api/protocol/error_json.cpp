#include "api/protocol/error_json.hpp"

#include <fmt/format.h>

#include "model/cancellation.hpp"
#include "model/throttled.hpp"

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

void write_reason(JsonWriter& out, const CancellationReason& reason) {
  out.object([&] {
    out.string("Code", reason.code);
    if (reason.message) out.string("Message", *reason.message);
    if (reason.item) out.raw("Item", reason.item->json());
  });
}

void write_throttling_reason(JsonWriter& out, const Throttled& error) {
  if (!error.reason()) return;
  out.array(error.code() == ErrorCode::Throttling ? "throttlingReasons" : "ThrottlingReasons", [&] {
    out.object([&] {
      out.string("reason", error.reason()->code);
      out.string("resource", error.reason()->resource);
    });
  });
}

}  // namespace

std::string error_json(const ApiError& error) {
  return json_object([&](JsonWriter& out) {
    out.string("__type", fmt::format("{}#{}", type_prefix(error.code()), name_of(error.code())));
    if (!error.message().empty()) out.string(message_member(error.code()), error.message());
    write_error_details(out, error);
    if (const auto* throttled = dynamic_cast<const Throttled*>(&error)) {
      write_throttling_reason(out, *throttled);
    }
  });
}

std::string kinesis_error_json(const ApiError& error) {
  return json_object([&](JsonWriter& out) {
    out.string("__type", name_of(error.code()));
    out.string("message", error.message());
  });
}

void write_error_details(JsonWriter& out, const ApiError& error) {
  if (const auto* failed = dynamic_cast<const ConditionFailed*>(&error)) {
    if (failed->item()) out.raw("Item", failed->item()->json());
  } else if (const auto* cancelled = dynamic_cast<const TransactionCancelled*>(&error)) {
    out.array("CancellationReasons", [&] {
      for (const CancellationReason& reason : cancelled->reasons()) write_reason(out, reason);
    });
  }
}

}  // namespace freshet::api
