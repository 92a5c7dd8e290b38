#include "client/terminal.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include <fmt/core.h>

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

}  // namespace freshet::client
