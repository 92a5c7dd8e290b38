#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/txn/transaction.hpp"

// Work on all of an account's tables at once.
namespace freshet::engine {

// The tables that have the account's names in any region, including those that are DELETING, and
// those that hold its Kinesis streams.
std::vector<TableId> tables_named_by(const RawReader& source, const std::string& account);

// Runs `work` with the locks of the catalog and of the tables that `find` gives. The catalog says
// which those are, so they are looked for again once it is locked.
void with_tables_locked(Context& context,
                        const std::function<std::vector<TableId>(const RawReader&)>& find,
                        const std::function<void(Transaction&)>& work);

// Deletes the account's tables, which must be locked, with all of their streams. Returns how many
// had not been deleted already.
std::size_t delete_tables_of(Transaction& txn, const std::string& account);

}  // namespace freshet::engine
