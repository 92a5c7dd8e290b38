#pragma once

#include "engine/txn/context.hpp"

namespace freshet::engine {

// Returns a new number for this start of the server, once it is committed. Throws storage::Error if
// the counter is missing, or is lower than a number already in use, rather than issue one twice.
std::int64_t mint_incarnation(Context& context);

}  // namespace freshet::engine
