#pragma once

#include <initializer_list>
#include <memory>
#include <optional>
#include <string_view>

#include "api/protocol/fields.hpp"
#include "expression/tree.hpp"

namespace freshet::api {

// What a structure's expressions say, or else the legacy parameters that stand for them.
struct Expressions {
  std::optional<expression::Condition> key_condition;
  // A write's condition or a read's filter.
  std::optional<expression::Condition> condition;
  std::optional<expression::Projection> projection;
  expression::Update update;
};

using ParameterNames = std::initializer_list<std::string_view>;

// Reads only the parameters that are named, which are in the order that AWS's messages list them.
// Throws for a bad expression, an unused placeholder, or a mix of the two kinds.
Expressions read_expressions(const Fields&, ParameterNames modern, ParameterNames legacy = {});

// The same for a read by key, which has at most a projection. Null if it has none.
std::shared_ptr<const expression::Projection> read_projection(const Fields&,
                                                              ParameterNames legacy = {});

}  // namespace freshet::api
