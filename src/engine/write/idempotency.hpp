#pragma once

#include "engine/txn/transaction.hpp"
#include "engine/write/write_request.hpp"

// Idempotency tokens, which are stored in the commit of the transaction that used them.
namespace freshet::engine {

// Whether the request has been carried out already. Throws if its token was used for another.
bool is_replay(Transaction& txn, const WriteRequest& request);
void stage_token(Transaction& txn, const WriteRequest& request);

}  // namespace freshet::engine
