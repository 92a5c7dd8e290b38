#pragma once

#include <optional>

#include "api/fields.hpp"
#include "engine/write/write_request.hpp"

// What the typed transactions and PartiQL's have in common.
namespace freshet::api {

inline constexpr Bounds transaction_length{.min = 1, .max = 100};

// The ClientRequestToken, bound to the list of actions that the member `actions` holds.
std::optional<engine::IdempotencyToken> read_token(const Fields&, std::string_view actions);

}  // namespace freshet::api
