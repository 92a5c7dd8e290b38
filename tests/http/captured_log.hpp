#pragma once

#include <array>
#include <string>

#include <doctest/doctest.h>
#include <unistd.h>

#include "base/log.hpp"

namespace freshet::http {

// Sends standard error, and so the log, to a pipe for as long as it lives.
class CapturedLog {
 public:
  CapturedLog() {
    log::configure({});
    REQUIRE(pipe(pipe_.data()) == 0);
    dup2(pipe_[1], STDERR_FILENO);
  }
  CapturedLog(const CapturedLog&) = delete;
  CapturedLog& operator=(const CapturedLog&) = delete;
  ~CapturedLog() {
    dup2(original_, STDERR_FILENO);
    for (const int descriptor : {original_, pipe_[0], pipe_[1]}) close(descriptor);
  }

  // Waits for a whole line.
  std::string next_line() const {
    std::string line;
    for (char c = 0; read(pipe_[0], &c, 1) == 1 && c != '\n';) line += c;
    return line;
  }

 private:
  int original_ = dup(STDERR_FILENO);
  std::array<int, 2> pipe_{};
};

}  // namespace freshet::http
