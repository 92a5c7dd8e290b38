#pragma once

#include "engine/format/image.hpp"
#include "engine/txn/transaction.hpp"

namespace freshet::engine {

// Nullopt unless the table has expiry on and the item's attribute is a number that is a time.
std::optional<Instant> expiry_of(const Table&, const Item&);

// Moves one item's entry from its old image to its new one, and the job's deadline with it.
void stage_expiry_entry(Transaction&, LockedTable&, std::string_view item_key, const Image& before,
                        const Image& after);

}  // namespace freshet::engine
