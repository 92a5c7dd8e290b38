#include "base/invariant.hpp"

#include <cstdio>
#include <cstdlib>

#include <fmt/format.h>

namespace freshet {

void invariant_broken(std::string_view claim, std::string_view file, int line) {
  fmt::print(stderr, "freshet: invariant broken at {}:{}: {}\n", file, line, claim);
  std::abort();
}

}  // namespace freshet
