#pragma once

#include <optional>

#include "engine/format/position.hpp"
#include "model/stored_item.hpp"

// The value of an item or an index entry: the StoredItem's bytes, tagged fields, and the length of
// those fields. They come last so that removing them moves no bytes.
namespace freshet::engine {

// `changed_at` is the position of the item's last change. An index entry has none.
Bytes item_row(const StoredItem& item, std::optional<Position> changed_at = std::nullopt);

// These throw storage::Damage unless item_row() made the bytes.
StoredItem item_in(Bytes row);
// Nullopt for an item that has not changed since format 1.
std::optional<Position> last_change_in(std::string_view row);

}  // namespace freshet::engine
