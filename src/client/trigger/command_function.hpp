#pragma once

#include <string>
#include <utility>

#include "base/time.hpp"
#include "client/trigger/invocation.hpp"

namespace freshet::client {

// A shell command, run for each event with the event on its standard input. Its exit status says
// whether it succeeded. Its output is passed on, and its answer is the last report of failed items
// in that output.
class CommandFunction : public Function {
 public:
  CommandFunction(std::string command, Duration timeout)
      : command_(std::move(command)), timeout_(timeout) {}

  Invocation invoke(const std::string& event) override;

 private:
  const std::string command_;
  const Duration timeout_;
};

}  // namespace freshet::client
