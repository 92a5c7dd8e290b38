#include "engine/catalog/lag.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "engine/catalog/account_tables.hpp"
#include "engine/format/layout.hpp"
#include "engine/streams/shards.hpp"
#include "model/error.hpp"

namespace freshet::engine {
namespace {

std::optional<Lag>& lag_of(Table& table, LagRequest::Of of) {
  if (of == LagRequest::Of::Replicas) return table.replication->lag;
  if (of == LagRequest::Of::Reads) return table.read_lag;
  return of == LagRequest::Of::Indexes ? table.index_lag : table.stream_lag;
}

}  // namespace

// A lag is part of the definition, so every server finds out as it would of any other change, and a
// table with none pays nothing.
void change_lag(Transaction& txn, LockedTable& locked, const LagRequest& request) {
  std::optional<Lag>& lag = lag_of(locked.redefine(), request.of);
  const Position last = locked.head.last_position;
  if (request.delay == Duration(0)) {
    lag.reset();
  } else {
    lag = Lag{lag ? std::min(lag->last_visible(txn.now()), last) : last, request.delay};
  }

  if (request.of == LagRequest::Of::Stream) {
    change_streams(txn, locked.table(), [&](Stream& stream) { stream.lag = lag; });
  } else if (request.of == LagRequest::Of::Replicas) {
    locked.head.bring_forward(Deadline::Delivery, Instant());
  } else if (locked.head.history) {
    locked.head.bring_forward(Deadline::History, txn.now());
  }
}

void change_replica_lag(Transaction& txn, const Members& members, const LagRequest& request) {
  const Table& table = members.front()->table();
  if (!table.replication || table.is_strongly_replicated()) {
    // Removing the last replica has released the lag already.
    if (request.delay == Duration(0)) return;
    throw validation_error(
        fmt::format("The table {} has no replicas that can lag{}", table.arn.table.text(),
                    table.replication ? ", since its consistency is STRONG" : ""));
  }
  // The lag must begin at one position in all of them, or changes would be let through out of
  // order.
  Position last;
  for (const LockedTable* member : members) last = std::max(last, member->head.last_position);
  for (LockedTable* member : members) {
    member->head.last_position = last;
    change_lag(txn, *member, request);
  }
}

std::vector<LagInForce> Catalog::lags_of(const std::string& account) {
  using Of = LagRequest::Of;
  std::vector<LagInForce> lags;
  for (const TableId& id : tables_named_by(context_.raw, account)) {
    auto table = decode_if_present<Table>(read_if_sound(context_.raw, layout::table(id)));
    if (!table || table->deleted) continue;
    for (const Of of : {Of::Reads, Of::Indexes, Of::Stream, Of::Replicas}) {
      if (of == Of::Replicas && !table->replication) continue;
      if (const std::optional<Lag>& lag = lag_of(*table, of))
        lags.push_back({table->arn, {of, lag->delay}});
    }
  }
  return lags;
}

}  // namespace freshet::engine
