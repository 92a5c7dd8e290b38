#pragma once

#include <string_view>

#include "expression/placeholders.hpp"
#include "expression/tree.hpp"

// The parsers of expressions. Each replaces the placeholders in `text`, marks them as used, and
// returns a tree that is ready to evaluate. Each throws AWS's ValidationException for whatever is
// wrong regardless of the table.
namespace freshet::expression {

// `parameter` is "ConditionExpression" or "FilterExpression", which errors quote.
Condition parse_condition(std::string_view parameter, std::string_view text,
                          Placeholders& placeholders);
Condition parse_key_condition(std::string_view text, Placeholders& placeholders);
Update parse_update(std::string_view text, Placeholders& placeholders);
Projection parse_projection(std::string_view text, Placeholders& placeholders);

}  // namespace freshet::expression
