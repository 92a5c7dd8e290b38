#pragma once

#include <string>
#include <string_view>

#include "expression/tokens.hpp"
#include "model/error.hpp"

namespace freshet::expression::partiql {

// The tokens point into `statement`. Throws ValidationException if a quote or a comment is never
// closed.
Tokens tokenize(std::string_view statement);

// The content of a string or a quoted name, in which a doubled quote stands for one.
std::string unquoted(const Token& token);

// AWS's error for a statement that cannot be parsed.
ApiError malformed(std::string_view detail);

}  // namespace freshet::expression::partiql
