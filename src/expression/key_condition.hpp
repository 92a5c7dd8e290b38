#pragma once

#include <optional>
#include <vector>

#include "expression/tree.hpp"
#include "model/key_schema.hpp"

namespace freshet::expression {

// A Query's condition, matched to the attributes of one key schema.
struct KeyCondition {
  struct Bound {
    Value value;
    bool inclusive;
  };

  // The values of the schema's first attributes, in order: at least all of the partition key's.
  std::vector<Value> equal;
  // These constrain the next attribute after those in `equal`. There is never both a prefix and a
  // bound.
  std::optional<Bound> lower;
  std::optional<Bound> upper;
  std::optional<Value> prefix;
};

// Whether a key condition may use this kind of test.
bool can_bound_key(Condition::Kind kind);

// Throws AWS's ValidationException if no schema could be queried by the condition. Each test must
// have its attribute first, which is how the parsers order a comparison.
void check_key_condition(const Condition& condition);

// Matches the condition's tests to the schema's attributes. Throws AWS's ValidationException if
// this schema cannot be queried by the condition.
KeyCondition bind_key_condition(const Condition& condition, const KeySchema& schema);

}  // namespace freshet::expression
