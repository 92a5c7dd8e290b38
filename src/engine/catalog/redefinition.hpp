#pragma once

#include "engine/txn/transaction.hpp"

namespace freshet::engine {

// Gives a table a new spec, and sets in motion whatever differs from its old one. Needs the
// catalog's lock too.
void respecify(Transaction&, LockedTable&, TableSpec);

}  // namespace freshet::engine
