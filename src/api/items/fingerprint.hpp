#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>

#include "api/protocol/fields.hpp"
#include "base/codec.hpp"
#include "engine/write/write_request.hpp"

namespace freshet::api {

// A digest of those members, to tell whether a later request repeats them. It ignores white space
// and the order of an object's members, which a client may change from one try to the next.
Bytes fingerprint_of(const Fields& in, std::initializer_list<std::string_view> members);
// The same, of the whole request.
Bytes fingerprint_of(const Fields& in);

// The ClientRequestToken, bound to the list of actions that the member `actions` holds.
std::optional<engine::IdempotencyToken> read_token(const Fields& in, std::string_view actions);

}  // namespace freshet::api
