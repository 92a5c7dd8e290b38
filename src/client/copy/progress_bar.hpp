#pragma once

#include <cstdint>
#include <string>

namespace freshet::client {

// A line on standard error that redraws itself, if that is a terminal, and goes when this does.
class ProgressBar {
 public:
  // `expected` may be stale or 0: AWS counts a table's items only every six hours.
  ProgressBar(std::string label, std::int64_t expected);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(std::int64_t done) const;

 private:
  void draw(const std::string& line) const;

  std::string label_;
  std::int64_t expected_;
  bool on_terminal_;
};

}  // namespace freshet::client
