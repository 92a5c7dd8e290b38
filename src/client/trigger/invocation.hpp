#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "client/consumer/sink.hpp"

namespace freshet::client {

// What came of giving a handler one event.
struct Invocation {
  // If false the handler saw nothing, so the batch is not to blame.
  bool reached = true;
  // Why the whole batch failed; empty if the handler answered.
  std::string failure;
  std::string answer;
};

// The user's code. Called from several threads at once.
class Function {
 public:
  virtual ~Function() = default;
  virtual Invocation invoke(const std::string& event) = 0;
};

// The start of a handler's own words, for a log line.
std::string excerpt(std::string_view);

struct Verdict {
  // How many records at the front of the batch are done.
  std::size_t succeeded;
  // Why the rest are not.
  std::string failure;
};

// Reads the answer as Lambda does with ReportBatchItemFailures on.
Verdict verdict_on(const Invocation&, std::span<const Record>);

}  // namespace freshet::client
