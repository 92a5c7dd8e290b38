#include "engine/write/idempotency.hpp"

#include "base/packing.hpp"
#include "engine/format/layout.hpp"

// A token's row holds the time of its use, then the request's fingerprint.
namespace freshet::engine {

bool token_has_lapsed(std::string_view row_value, Instant now) {
  return instant_at(Unpacker(row_value).take<std::int64_t>()) + std::chrono::minutes(10) < now;
}

bool is_replay(Transaction& txn, const WriteRequest& request) {
  if (!request.token) return false;
  const std::optional<Bytes>& row = txn.get(layout::token(request.owner, request.token->text));
  if (!row || token_has_lapsed(*row, txn.now())) return false;
  if (row->substr(sizeof(std::int64_t)) != request.token->fingerprint) {
    throw ApiError(
        ErrorCode::IdempotentParameterMismatch,
        "The request uses the same client token as a previous, but non-identical request.");
  }
  return true;
}

void stage_token(Transaction& txn, const WriteRequest& request) {
  if (!request.token) return;
  Bytes used_at;
  pack(used_at, micros_of(txn.now()));
  txn.put(layout::token(request.owner, request.token->text), used_at + request.token->fingerprint);
}

}  // namespace freshet::engine
