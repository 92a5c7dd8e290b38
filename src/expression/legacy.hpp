#pragma once

#include <optional>

#include "base/json.hpp"
#include "expression/tree.hpp"

// The parameters that came before expressions. Each function takes its parameter's JSON and throws
// AWS's errors. Refusing a request that mixes them with expressions is left to the caller.
namespace freshet::expression {

// `conditional_operator` is the request's ConditionalOperator. An empty map gives no condition.
std::optional<Condition> lower_expected(JsonView expected,
                                        std::optional<JsonView> conditional_operator);
// For QueryFilter and ScanFilter.
std::optional<Condition> lower_filter(JsonView filter,
                                      std::optional<JsonView> conditional_operator);

Condition lower_key_conditions(JsonView key_conditions);
Update lower_attribute_updates(JsonView attribute_updates);
Projection lower_attributes_to_get(JsonView attributes_to_get);

}  // namespace freshet::expression
