#include "engine/write/idempotency.hpp"

#include "engine/format/layout.hpp"
#include "engine/jobs/jobs.hpp"
#include "storage/paging.hpp"

namespace freshet::engine {

void forget_tokens(Run& run) {
  storage::Scan scan = layout::whole(storage::Space::Tokens, "", rows_per_step);
  for (bool more = true; more && !run.stopping();) {
    Transaction txn(run.context, {layout::tokens_lock});
    const storage::Snapshot page = txn.read({.scan = scan});
    for (const storage::Row& row : page.rows) {
      if (token_has_lapsed(row.value, txn.now())) txn.erase({scan.space, scan.scope, row.key});
    }
    txn.commit();
    more = storage::advance(scan, page);
  }
}

}  // namespace freshet::engine
