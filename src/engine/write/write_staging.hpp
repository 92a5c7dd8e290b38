#pragma once

#include "engine/txn/transaction.hpp"
#include "engine/write/write_plan.hpp"

namespace freshet::engine {

// Stages all of a request whose plan is confirmed, or throws ApiError having staged none of it.
WriteResult stage_request(Transaction& txn, const WriteRequest& request, WritePlan plan);

}  // namespace freshet::engine
