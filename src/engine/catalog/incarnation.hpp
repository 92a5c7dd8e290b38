#pragma once

#include "engine/txn/context.hpp"

namespace freshet::engine {

// Raises the stored counter and commits it. Throws storage::Error if the counter is missing, or is
// behind an incarnation that the database names, rather than issue a number twice.
std::int64_t mint_incarnation(Context&);

}  // namespace freshet::engine
