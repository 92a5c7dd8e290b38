#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "model/error.hpp"

namespace freshet::fuzz {

// Feeds any bytes to one parser, and checks a property of what comes out. Returns false, or throws
// ApiError, if the parser refused them. Any other exception is a finding.
using Target = bool (*)(std::string_view input);

// Those that are linked into this program, by name.
inline std::map<std::string, Target>& targets() {
  static std::map<std::string, Target> all;
  return all;
}

struct Registration {
  Registration(const char* name, Target target) { targets()[name] = target; }
};

inline bool accepts(Target target, std::string_view input) {
  try {
    return target(input);
  } catch (const ApiError&) {
    return false;
  }
}

// The text before the first separator, and the text after it, which is empty if there is none.
inline std::pair<std::string_view, std::string_view> split_at(char separator,
                                                              std::string_view input) {
  const std::size_t at = input.find(separator);
  return {input.substr(0, at), at == std::string_view::npos ? "" : input.substr(at + 1)};
}

inline void require(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

// For a step that must succeed once the input has been accepted.
template <class Step>
auto without_refusal(const Step& step) {
  try {
    return step();
  } catch (const ApiError& error) {
    throw std::logic_error("refused after it was accepted: " + error.message());
  }
}

}  // namespace freshet::fuzz
