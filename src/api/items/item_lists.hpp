#pragma once

#include <span>

#include "api/protocol/fields.hpp"
#include "base/json_writer.hpp"
#include "engine/read/reader.hpp"

namespace freshet::api {

// How many actions or statements a transaction may have.
inline constexpr Bounds transaction_length{.min = 1, .max = 100};

// Writes "Items", with one allocation however many there are.
void write_items(JsonWriter& out, std::span<const StoredItem> items);

// Writes a read transaction's "Responses": one for each outcome, empty where it has no attribute.
void write_item_responses(JsonWriter& out, std::span<const engine::ReadOutcome> outcomes);

}  // namespace freshet::api
