#pragma once

#include "engine/txn/transaction.hpp"
#include "engine/write/write_plan.hpp"

namespace freshet::engine {

// Stages a request whose plan is confirmed. It may throw part-way, so call it within a Draft.
WriteResult stage_request(Transaction& txn, const WriteRequest& request, WritePlan plan);

}  // namespace freshet::engine
