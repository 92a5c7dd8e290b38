#pragma once

#include <initializer_list>
#include <string_view>

#include "api/fields.hpp"
#include "base/codec.hpp"

namespace freshet::api {

// A digest of those members, to tell whether a later request repeats them. It ignores white space
// and the order of an object's members, which a client may change from one try to the next.
Bytes fingerprint_of(const Fields&, std::initializer_list<std::string_view> members);

}  // namespace freshet::api
