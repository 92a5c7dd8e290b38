#pragma once

#include "engine/format/catalog_rows.hpp"
#include "engine/txn/context.hpp"

namespace freshet::engine {

enum class Protection { Honour, Ignore };

// Deletes the table that has this name, when damage to its name, definition, head, stream or shards
// has defeated the usual way. Its streams end at once, since their state cannot be trusted. Returns
// the tombstone, which lacks whatever could not be read.
Table delete_damaged_table(Context& context, const TableArn& arn, Protection protection);

}  // namespace freshet::engine
