#pragma once

#include <vector>

#include "engine/txn/context.hpp"
#include "engine/write/write_request.hpp"

namespace freshet::engine {

struct QueuedWrite {
  WriteRequest request;
  WriteCallback done;
  int stale_attempts = 0;
};

// Carries out the requests in order, in one transaction, and answers them once it has committed.
// Returns those that must go again: their table had changed, or the batch was full.
std::vector<QueuedWrite> commit_group(Context&, std::vector<QueuedWrite>);

}  // namespace freshet::engine
