#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "client/consumer/sink.hpp"

namespace freshet::client {

// This is Lambda's limit on a function's answer.
inline constexpr std::size_t max_answer_bytes = std::size_t{6} << 20;

// What came of giving a handler one event.
struct Invocation {
  // If false the handler saw nothing, so the batch is not to blame.
  bool reached = true;
  // Why the whole batch failed; empty if the handler answered.
  std::string failure;
  std::string answer;
};

// The user's handler. Several threads call it at once.
class Function {
 public:
  virtual ~Function() = default;
  // Reports the handler's failures in the result. Anything that it throws ends the trigger.
  virtual Invocation invoke(const std::string& event) = 0;
};

std::string new_request_id();

// The first 200 bytes of the text, for a log line.
std::string excerpt(std::string_view text);

// The cause in a runtime's report of an error, such as "KeyError: 'id'".
std::string reported_error(std::string_view body);

struct Verdict {
  // How many records at the front of the batch are done.
  std::size_t succeeded;
  // Why the rest are not.
  std::string failure;
};

// Reads the answer as Lambda does with ReportBatchItemFailures on.
Verdict verdict_on(const Invocation& invocation, std::span<const Record> records);

}  // namespace freshet::client
