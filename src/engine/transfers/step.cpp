#include "engine/transfers/step.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "engine/catalog/transfer_lifecycle.hpp"
#include "engine/format/layout.hpp"
#include "engine/txn/history.hpp"
#include "model/wording/transfers.hpp"

namespace freshet::engine {
namespace {

// How long the record of an export, an import or a bulk put can be described.
constexpr Duration record_lifetime = std::chrono::days(90);

}  // namespace

Step::Step(Context& context, Bytes stored, Instant now)
    : context(context), now(now), row(decode<TransferRow>(stored)), stored_(std::move(stored)) {}

bool Step::commit(const std::vector<TableId>& tables, const Stage& stage) {
  const storage::RowKey address = layout::transfer(row.transfer.arn);
  std::vector<std::string> locks{layout::catalog_lock};
  std::vector<storage::RowKey> wanted{address};
  for (const TableId& id : tables) {
    locks.push_back(id.text());
    wanted.push_back(layout::table(id));
  }
  Transaction txn(context, std::move(locks), std::move(wanted));
  if (txn.get(address) != stored_) return false;

  if (stage) stage(txn);
  if (row.source) check_source_is_pinned(txn);
  row.runner = context.incarnation;
  row.stepped_at = txn.real_now();
  if (!is_erased_) store_transfer(txn, row);
  txn.commit();
  return true;
}

// Only the deletion of a damaged table takes a transfer's pin away, and that locks the catalog.
void Step::check_source_is_pinned(Transaction& txn) const {
  const std::optional<Bytes>& head = txn.get(layout::head(row.source->table));
  const std::vector<Pin> pins = head ? Head::decode(*head).pins : std::vector<Pin>();
  if (std::ranges::count(pins, Pin::lasting(row.source->pinned())) == 0) {
    throw storage::Damage("the table that it was reading was damaged, and has been deleted");
  }
}

void Step::end(Transaction& txn, Ending ending) {
  if (row.source && !ending.failure) check_source_is_pinned(txn);
  release_source(txn, row);
  row.transfer.ending = std::move(ending);
  row.outcome.reset();
  row.staged.clear();
  row.parts.clear();
  row.input = {};
  if (const auto* backup = std::get_if<Backup>(&row.transfer.work)) {
    set_due(txn, row, backup->expires_at);
    return;
  }

  const std::optional<TableId> target = std::exchange(row.target, std::nullopt);
  if (LockedTable* filled = target ? txn.live_table(*target) : nullptr) {
    filled->redefine().is_filling = false;
    filled->redefine().restore.reset();
  }
  set_due(txn, row, txn.now() + record_lifetime);
  // No call describes a restore.
  if (row.transfer.arn.kind == TransferKind::Restore) discard(txn);
}

void Step::discard(Transaction& txn) {
  discard_transfer(txn, row);
  is_erased_ = true;
}

LockedTable& Step::table_to_write(Transaction& txn, const TableId& id) const {
  LockedTable* locked = txn.table(id);
  if (locked != nullptr && !locked->table().deleted) return *locked;
  throw TransferFailed("TableNotFound", fmt::format("The table {} was deleted meanwhile",
                                                    row.transfer.arn.table.table.text()));
}

std::vector<storage::Row> Step::read_source(std::size_t max_rows) {
  TransferSource& source = *row.source;
  storage::Scan scan{storage::Space::Items, source.table.text(), *source.remaining, max_rows};
  storage::Snapshot page = context.read({.scan = scan});
  const bool more = Past(context.raw, source.table, source.as_of).rewind_and_advance(scan, page);
  source.remaining = scan.range;
  if (!more) source.remaining.reset();
  return std::move(page.rows);
}

s3::Bucket Step::bucket(const S3Place& place) const {
  const Options& options = context.options;
  const std::string& account = row.transfer.arn.table.owner.account;
  const auto missing = [](const std::string& advice) {
    return TransferFailed("S3NoSuchBucket", wording::no_such_bucket(advice));
  };
  if (options.s3_dir.empty()) {
    throw missing("Start Freshet with --s3-dir DIR, which makes each folder in DIR a bucket");
  }
  if (options.accounts_own_buckets && place.owner.value_or(account) != account) {
    throw TransferFailed("S3AccessDenied", "Access Denied: accounts do not share buckets");
  }
  const std::string path = (options.accounts_own_buckets ? account + '/' : "") + place.bucket;
  try {
    return {options.s3_dir, path};
  } catch (const s3::NoSuchBucket&) {
    throw missing(fmt::format("Make the folder {} in Freshet's --s3-dir", path));
  }
}

void Step::stage_file(const s3::Bucket& bucket, std::string key, std::string_view contents) {
  std::string name = bucket.stage(row.transfer.arn.id, contents);
  row.staged.push_back({std::move(name), std::move(key)});
}

}  // namespace freshet::engine
