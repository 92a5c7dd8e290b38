#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "base/json.hpp"

namespace freshet::client {

// One of Lambda's event filter patterns. A pattern mirrors the record: all of an object's members
// must match, and any entry of an array.
class FilterPattern {
 public:
  // Throws std::invalid_argument with the fault and where it is.
  explicit FilterPattern(std::string_view json);

  bool matches(JsonView record) const { return test_(record); }

  // Judges a value, or its absence.
  using Test = std::function<bool(std::optional<JsonView>)>;

 private:
  Test test_;
};

}  // namespace freshet::client
