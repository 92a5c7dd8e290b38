#include <algorithm>

#include "engine/jobs/jobs.hpp"
#include "engine/streams/shards.hpp"

namespace freshet::engine {
namespace {

// Idle shards roll over too, as on AWS. With a short lifetime they would pile up, so each idle
// generation lives twice as long as its parent, until about six fit in the retention period.
Duration lifetime_of(const Shard& shard, const LockedTable& locked, const Options& options) {
  Duration lifetime = options.shard_lifetime;
  if (has_had_records(locked.head, shard)) return lifetime;
  const Duration longest = locked.table().retention(options) / 6;
  for (int doublings = 0; doublings < shard.idle_ancestors && lifetime < longest; ++doublings) {
    lifetime = std::min(2 * lifetime, longest);
  }
  return lifetime;
}

void roll_over(Context& context, const TableId& id) {
  const Duration usual = context.options.shard_lifetime;
  Transaction txn(context, {id.text()});
  LockedTable* locked = txn.live_table(id);
  if (locked == nullptr || !is_due(locked->head, Deadline::Rollover, txn.now() - usual)) return;

  // A write returns an idle shard to the usual lifetime, so the next check can be no later.
  Instant next_check = txn.now() + usual;
  std::vector<Shard> old;
  for (Shard& shard : open_shards_of(txn, *locked)) {
    const Instant due = shard.opened_at + lifetime_of(shard, *locked, context.options);
    if (due <= txn.now()) {
      old.push_back(std::move(shard));
    } else {
      next_check = std::min(next_check, due);
    }
  }
  replace_shards(txn, *locked, old, Resharding::Rollover);
  locked->head.deadline(Deadline::Rollover) = next_check - usual;
  txn.commit();
}

}  // namespace

void roll_over_shards(Run& run) {
  const Duration lifetime = run.context.options.shard_lifetime;
  if (lifetime == Duration(0)) return;
  const auto step = [&](const TableId& id, Instant) {
    roll_over(run.context, id);
    return false;
  };
  run.for_each_due(Deadline::Rollover, step, lifetime);
}

}  // namespace freshet::engine
