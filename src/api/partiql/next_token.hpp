#pragma once

#include <string>
#include <string_view>

#include "engine/partiql/selection.hpp"

namespace freshet::api {

// A NextToken holds a bookmark, and is good only for the statement that has that fingerprint.
std::string to_next_token(const engine::Bookmark& bookmark, const Bytes& fingerprint);
// Throws ValidationException for a token that is damaged, or is another statement's.
engine::Bookmark from_next_token(std::string_view token, const Bytes& fingerprint);

}  // namespace freshet::api
