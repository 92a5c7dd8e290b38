#include "engine/write/write_staging.hpp"

#include <algorithm>

#include "engine/format/identifiers.hpp"
#include "engine/format/item_keys.hpp"
#include "engine/write/admission.hpp"
#include "engine/write/idempotency.hpp"
#include "engine/write/item_change.hpp"
#include "engine/write/new_images.hpp"
#include "model/cancellation.hpp"

namespace freshet::engine {
namespace {

// A replay is charged as a read of the item as the first call sized it. A token from format 1 has
// no sizes.
Consumption cost_of_replay(const TokenRow& token, std::size_t action, const ItemChange& change) {
  const bool is_sized = action < token.item_bytes.size();
  return {read_units(is_sized ? token.item_bytes[action] : change.before.size_bytes(), true)};
}

std::int64_t collection_bytes(const LockedTable& locked) {
  std::int64_t bytes = locked.head.usage.bytes;
  for (const IndexSpec& index : locked.table().spec.indexes) {
    if (!index.is_local()) continue;
    const auto usage = locked.head.index_usage.find(locked.table().index_ids.at(index.name));
    if (usage != locked.head.index_usage.end()) bytes += usage->second.bytes;
  }
  return bytes;
}

// On AWS a transaction writes each item twice, to prepare and to commit, but each index entry once.
Consumption cost_in(const WriteRequest& request, Consumption consumed) {
  if (request.kind == WriteRequest::Kind::Transaction) consumed.table *= 2;
  return consumed;
}

// The writes of one request, from their old images to their outcomes.
class Staging {
 public:
  Staging(Transaction& txn, const WriteRequest& request, WritePlan plan)
      : txn_(txn), request_(request), plan_(std::move(plan)) {
    changes_.reserve(plan_.targets.size());
    for (WritePlan::Target& target : plan_.targets) {
      Image before(txn.get(target.row));
      changes_.push_back({std::move(target.row), std::move(target.key), std::move(before)});
    }
    result_.outcomes.reserve(changes_.size());
  }

  WriteResult replay(const TokenRow& token) && {
    result_.replayed = true;
    for (std::size_t i = 0; i < changes_.size(); ++i) {
      add_outcome(i, cost_in(request_, cost_of_replay(token, i, changes_[i])));
    }
    return std::move(result_);
  }

  WriteResult all_or_none() && {
    const bool is_transaction = request_.kind == WriteRequest::Kind::Transaction;
    if (is_transaction) txn_.context().mishaps.risk_conflict(account(), changes_.size());
    for_each_part<Throttled>(changes_.size(), is_transaction, [&](std::size_t i) {
      if (const std::optional<Throttled> refusal = refusal_of(i)) throw Throttled(*refusal);
    });
    try {
      work_out_images(request_, plan_, changes_);
    } catch (const ApiError& error) {
      if (error.code() != ErrorCode::Validation) charge_for_failing();
      throw;
    }
    stage_token(txn_, request_, changes_);
    for (std::size_t i = 0; i < changes_.size(); ++i) stage(i);
    return std::move(result_);
  }

  // A batch fails only if none of its writes is let in.
  WriteResult as_many_as_admitted() && {
    work_out_images(request_, plan_, changes_);
    const auto unlucky = txn_.context().mishaps.unprocessed_entries(account(), changes_.size());
    std::optional<Throttled> refusal;
    for (std::size_t i = 0; i < changes_.size(); ++i) {
      if (request_.writes[i].is_left_out || std::ranges::count(unlucky, i) != 0) {
        refusal = out_of_provisioned_units({table_of(i), Load::Kind::Write});
      } else if (refusal = refusal_of(i); !refusal) {
        stage(i);
        continue;
      }
      result_.outcomes.push_back({.is_unprocessed = true});
    }
    if (std::ranges::all_of(result_.outcomes, &WriteOutcome::is_unprocessed)) {
      throw Throttled(*refusal);
    }
    return std::move(result_);
  }

 private:
  const std::string& account() const { return request_.owner.account; }
  const Table& table_of(std::size_t i) const { return *plan_.targets[i].table; }
  LockedTable& locked_for(std::size_t i) { return *txn_.confirm(plan_.targets[i].table); }

  std::optional<Throttled> refusal_of(std::size_t i) {
    return write_refusal(txn_, table_of(i), request_.writes[i], changes_[i]);
  }

  // A failed condition, or a cancelled transaction, uses capacity all the same.
  void charge_for_failing() {
    for (std::size_t i = 0; i < changes_.size(); ++i) {
      const Consumption consumed{.table = write_units(changes_[i].before.size_bytes())};
      charge_write(txn_, table_of(i), changes_[i], cost_in(request_, consumed));
    }
  }

  void stage(std::size_t i) {
    LockedTable& locked = locked_for(i);
    changes_[i].replicates = !std::holds_alternative<Check>(request_.writes[i].action);
    changes_[i].misdelivery = request_.misdelivery;
    const std::int64_t records_before = locked.head.records;
    Consumption consumed = cost_in(request_, stage_change(txn_, locked, changes_[i]));
    charge_write(txn_, table_of(i), changes_[i], consumed);
    add_outcome(i, std::move(consumed));
    if (request_.is_journaled && locked.head.records != records_before) {
      const OpenShard& shard = locked.head.shard_for(partition_hash(changes_[i].row.key));
      result_.outcomes.back().sequence_number = sequence_number(shard.last, shard.number);
    }
  }

  void add_outcome(std::size_t i, Consumption consumed) {
    const TablePtr& table = plan_.targets[i].table;
    ItemChange& change = changes_[i];
    result_.outcomes.push_back({.table = {table, &table->spec},
                                .key = std::move(change.key),
                                .before = std::move(change.before).release(),
                                .after = std::move(change.after).release(),
                                .consumed = std::move(consumed),
                                .table_bytes = collection_bytes(locked_for(i))});
  }

  Transaction& txn_;
  const WriteRequest& request_;
  WritePlan plan_;
  std::vector<ItemChange> changes_;
  WriteResult result_;
};

}  // namespace

WriteResult stage_request(Transaction& txn, const WriteRequest& request, WritePlan plan) {
  if (plan.refusal) std::rethrow_exception(plan.refusal);
  const std::optional<TokenRow> first_use = earlier_use(txn, request, plan.tables.all());
  Staging staging(txn, request, std::move(plan));
  if (request.kind == WriteRequest::Kind::Batch) return std::move(staging).as_many_as_admitted();
  return first_use ? std::move(staging).replay(*first_use) : std::move(staging).all_or_none();
}

}  // namespace freshet::engine
