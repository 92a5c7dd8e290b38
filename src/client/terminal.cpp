#include "client/terminal.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <unistd.h>

#include "base/printable.hpp"

namespace freshet::client {

void notice(std::string_view message) {
  std::fputs(fmt::format("freshet: {}\n", printable(message)).c_str(), stderr);
}

void print_now(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

ProgressBar::ProgressBar(std::string label, std::int64_t expected)
    : label_(std::move(label)), expected_(expected), on_terminal_(isatty(STDERR_FILENO) == 1) {
  show(0);
}

ProgressBar::~ProgressBar() { draw(""); }

void ProgressBar::show(std::int64_t done) const {
  constexpr std::int64_t width = 20;
  // A line that wraps cannot be redrawn.
  const std::string label = fmt::format("{:.24}", printable(label_));
  if (expected_ <= 0 || done > expected_) {
    draw(fmt::format("{} {} items", label, done));
  } else {
    draw(fmt::format("{} [{:<{}}] {}% {}/{}", label, std::string(done * width / expected_, '#'),
                     width, done * 100 / expected_, done, expected_));
  }
}

void ProgressBar::draw(const std::string& line) const {
  if (!on_terminal_) return;
  std::fputs("\r\x1b[K", stderr);
  std::fputs(line.c_str(), stderr);
}

}  // namespace freshet::client
