#pragma once

#include <optional>

#include "engine/format/catalog_rows.hpp"
#include "model/value.hpp"

// Which items have an entry in the index of expiry times.
namespace freshet::engine {

// Nullopt unless the table has expiry on and the item's attribute is a number that is a time.
std::optional<Instant> expiry_of(const Table& table, const Item& item);

// Whether an item that is written at `real_now` with this time gets an entry.
bool is_believable(Instant due, Instant real_now);

}  // namespace freshet::engine
