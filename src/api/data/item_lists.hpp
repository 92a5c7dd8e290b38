#pragma once

#include <span>

#include "base/json_writer.hpp"
#include "engine/read/reader.hpp"

namespace freshet::api {

// Writes "Items", with one allocation however many there are.
void write_items(JsonWriter&, std::span<const StoredItem>);

// Writes a read transaction's "Responses": one for each outcome, empty where it has no attribute.
void write_item_responses(JsonWriter&, std::span<const engine::ReadOutcome>);

}  // namespace freshet::api
