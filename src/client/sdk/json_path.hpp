#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "base/json.hpp"

namespace freshet::client {

// Member names, outermost first.
using JsonPath = std::initializer_list<std::string_view>;

std::optional<JsonView> find_at(JsonView, JsonPath);
// Empty if absent.
std::string_view text_at(JsonView, JsonPath);
// For what the protocol promises: throws std::runtime_error if it is absent.
JsonView require_at(JsonView, JsonPath);

std::optional<JsonDocument> parse_if_json(std::string_view);
std::string json_text(JsonView);

}  // namespace freshet::client
