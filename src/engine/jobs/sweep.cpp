#include "engine/format/layout.hpp"
#include "engine/jobs/jobs.hpp"
#include "engine/write/idempotency.hpp"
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

void release_hot_tiers(Run& run) {
  for (const TableId& id : run.context.hot_tier.tables()) {
    const std::optional<Bytes> head =
        run.context.store.read({.keys = {layout::head(id)}}).values[0];
    if (head) {
      run.context.hot_tier.drop_older(id, Head::decode_version(*head));
    } else {
      run.context.hot_tier.drop(id);
    }
  }
}

void sweep(Run& run) {
  take_over_purges(run);
  enforce_retention(run);
  forget_tokens(run);
  release_hot_tiers(run);
}

}  // namespace freshet::engine
