#include "engine/write/idempotency.hpp"

#include "engine/format/layout.hpp"
#include "engine/format/token_row.hpp"

namespace freshet::engine {

bool is_replay(Transaction& txn, const WriteRequest& request) {
  if (!request.token) return false;
  const storage::RowKey row = layout::token(request.owner, request.token->text);
  const std::optional<Bytes>& value = txn.get(row);
  if (!value) return false;

  const TokenRow used = TokenRow::decode(*value);
  if (used.has_lapsed(txn.now())) return false;
  if (used.fingerprint.empty()) throw damage_at(txn.raw(), row, "stands in for a damaged one");
  if (used.fingerprint != request.token->fingerprint) {
    throw ApiError(
        ErrorCode::IdempotentParameterMismatch,
        "The request uses the same client token as a previous, but non-identical request.");
  }
  return true;
}

void stage_token(Transaction& txn, const WriteRequest& request) {
  if (!request.token) return;
  txn.put(layout::token(request.owner, request.token->text),
          TokenRow{txn.now(), request.token->fingerprint}.encode());
}

}  // namespace freshet::engine
