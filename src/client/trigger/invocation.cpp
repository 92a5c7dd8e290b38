#include "client/trigger/invocation.hpp"

#include <algorithm>

#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "client/sdk/json.hpp"

namespace freshet::client {
namespace {

Verdict verdict_on_items(const Json& failures, std::span<const Record> records) {
  if (!failures.is_array()) return {0, "batchItemFailures is not a list"};
  auto first_failed = records.end();
  for (const Json& failure : failures) {
    const auto failed =
        std::ranges::find(records, text_at(failure, {"itemIdentifier"}), &Record::sequence_number);
    if (failed == records.end()) {
      return {0, "batchItemFailures names no record of the batch: " + excerpt(json_text(failure))};
    }
    first_failed = std::min(first_failed, failed);
  }
  if (first_failed == records.end()) return {records.size()};
  return {static_cast<std::size_t>(first_failed - records.begin()),
          "it is listed in batchItemFailures"};
}

}  // namespace

std::string new_request_id() { return to_string(boost::uuids::random_generator()()); }

std::string excerpt(std::string_view text) {
  constexpr std::size_t most = 200;
  text = text.substr(0, text.find_last_not_of(" \r\n") + 1);
  return fmt::format("{}{}", text.substr(0, most), text.size() > most ? "…" : "");
}

std::string reported_error(std::string_view body) {
  const Json report = parse_json(body).value_or(Json());
  const std::string type = text_at(report, {"errorType"});
  if (type.empty()) return "function error: " + excerpt(body);
  const std::string message = text_at(report, {"errorMessage"});
  return excerpt(fmt::format("{}: {}", type, message.substr(0, message.find('\n'))));
}

Verdict verdict_on(const Invocation& invocation, std::span<const Record> records) {
  if (!invocation.failure.empty()) return {0, invocation.failure};
  // A handler may give a sequence number without quotes, and a double would lose its last digits.
  const auto answer = parse_json(invocation.answer, WideNumbers::AsStrings);
  if (const Json* failures = answer ? find_at(*answer, {"batchItemFailures"}) : nullptr) {
    return verdict_on_items(*failures, records);
  }
  // A report that cannot be read must not pass for success.
  if (!answer && invocation.answer.find("itemIdentifier") != std::string::npos) {
    return {0, "its batchItemFailures are not JSON: " + excerpt(invocation.answer)};
  }
  return {records.size()};
}

}  // namespace freshet::client
