#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace freshet::client {

// Writes one line to standard error, from any thread.
void notice(std::string_view message);

// Writes to standard output at once and in one piece, from any thread. Throws if it cannot.
void print_now(std::string_view text);

// A line that is redrawn on standard error, if that is a terminal. The destructor erases it.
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
