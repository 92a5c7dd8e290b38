#include <fstream>

#include <doctest/doctest.h>

#include "base/ascii.hpp"
#include "target.hpp"

namespace freshet::fuzz {
namespace {

// A '%' and two hex digits stand for a byte, as they do for scripts/fuzz.
std::string unescaped(std::string_view line) {
  std::string input;
  while (!line.empty()) {
    const auto byte = line.size() >= 3 && line.front() == '%'
                          ? parse_whole<unsigned char>(line.substr(1, 2), 16)
                          : std::nullopt;
    input += byte ? static_cast<char>(*byte) : line.front();
    line.remove_prefix(byte ? 3 : 1);
  }
  return input;
}

// A corpus has one input on each line.
void replay(const std::string& name, Target target) {
  std::ifstream corpus(FRESHET_CORPUS "/" + name + ".txt");
  std::size_t accepted = 0;
  for (std::string line; std::getline(corpus, line);) {
    INFO(line);
    const std::string input = unescaped(line);
    if (accepts(target, input)) ++accepted;
    for (std::size_t length = 0; length < input.size(); ++length) {
      accepts(target, input.substr(0, length));
    }
  }
  CHECK_MESSAGE(accepted > 0, "no input got as far as the property of ", name);
}

TEST_CASE("each fuzz target's property holds for its corpus, whole and cut short") {
  REQUIRE_FALSE(targets().empty());
  for (const auto& [name, target] : targets()) replay(name, target);
}

}  // namespace
}  // namespace freshet::fuzz
