#pragma once

#include <string_view>
#include <vector>

#include "base/codec.hpp"
#include "base/json.hpp"

namespace freshet {

// Parses text that a client sent. Throws SerializationException if it is malformed, and
// ValidationException if it is past a limit.
JsonDocument expect_json(std::string_view text);

// Each takes a JSON value as one kind, or throws the SerializationException that AWS does.
std::string_view expect_string(JsonView json);
bool expect_boolean(JsonView json);
JsonView expect_number(JsonView json);
Bytes expect_base64(JsonView json);
JsonView expect_array(JsonView json);
JsonView expect_object(JsonView json);

// An object's members in order of name. Of several with one name, the last wins.
std::vector<JsonView> expect_members(JsonView json);

}  // namespace freshet
