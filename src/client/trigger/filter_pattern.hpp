#pragma once

#include <functional>
#include <string_view>

#include "client/sdk/json.hpp"

namespace freshet::client {

// One of Lambda's event filter patterns. A pattern mirrors the record: all of an object's members
// must match, and any entry of an array.
class FilterPattern {
 public:
  // Throws std::invalid_argument, which says what is wrong, and in which member.
  explicit FilterPattern(std::string_view json);

  bool matches(const Json& record) const { return test_(&record); }

  // Judges a value of a record. The pointer is null if the record lacks that value.
  using Test = std::function<bool(const Json* value)>;

 private:
  Test test_;
};

}  // namespace freshet::client
