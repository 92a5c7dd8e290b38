#pragma once

#include <span>
#include <string>

#include "postgres/call.hpp"
#include "postgres/connection.hpp"
#include "storage/store.hpp"

// The store's SQL. A whole read is one statement, and so is a write of any number of rows.
namespace freshet::postgres {

// Locks the rows of `heads` that have these scopes, in the order of their scopes.
Call lock_call(std::span<const std::string> locks);

// Fetches all that `read` asks for, and the clock. `read` must outlive the call.
Call read_call(const storage::Read& read);

// Puts one row of a read_call's result in its place. The rows may come in any order.
// `snapshot.values` must already have a place for each of the read's keys.
void add_to_snapshot(storage::Snapshot& snapshot, Fields row);

// Call once every row of the result is in its place, if the read had this scan.
void finish_scan(storage::Snapshot& snapshot, const storage::Scan& scan);

// Whether a put may replace a row in a space whose rows are written once.
enum class Overwrite { Usual, Anywhere };

// Applies `mutations`, of which there must be at least one.
Call write_call(std::span<const storage::Mutation> mutations,
                Overwrite overwrite = Overwrite::Usual);

}  // namespace freshet::postgres
