#pragma once

#include "engine/format/expiry_times.hpp"
#include "engine/format/image.hpp"
#include "engine/txn/transaction.hpp"

namespace freshet::engine {

// Updates an item's entry in the index of expiry times, and brings the expiry job's deadline
// forward if the item now expires sooner.
void stage_expiry_entry(Transaction& txn, LockedTable& locked, std::string_view item_key,
                        const Image& before, const Image& after);

}  // namespace freshet::engine
