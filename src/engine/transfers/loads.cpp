// The calls that start an import, and that start or cancel a bulk put.

#include <algorithm>

#include "engine/catalog/named_table.hpp"
#include "engine/format/layout.hpp"
#include "engine/transfers/admission.hpp"
#include "engine/transfers/transfers.hpp"
#include "engine/txn/lookup.hpp"
#include "model/wording/tables.hpp"
#include "model/wording/transfers.hpp"

namespace freshet::engine {
namespace {

void check_takes_bulk_put(Transaction& txn, const LockedTable& locked, const BulkPut& work) {
  const Table& table = locked.table();
  const std::string& name = table.arn.table.text();
  const Status status = status_of(table, txn.now());
  if (status == Status::Creating) throw wording::table_in_use("created", name);
  if (status == Status::Deleting) throw wording::table_in_use("deleted", name);
  for (const IndexSpec& index : table.spec.indexes) {
    if (index.is_vector() && work.is_accelerated) throw wording::vectors_cannot_be_accelerated();
    if (locked.head.backfill_of(table.index_ids.at(index.name)) != nullptr) {
      throw wording::table_is_busy(name, "an index creation");
    }
  }
  const std::vector<Transfer> others =
      unfinished_transfers(txn, table.arn.owner.account, TransferKind::BulkPut);
  if (std::ranges::count(others, table.id, &Transfer::table_id) != 0) {
    throw wording::table_is_busy(name, "a bulk operation");
  }
}

}  // namespace

Transfer Transfers::start_import(const TableArn& table, Import work, ClientRequest request) {
  Transaction txn(context_, {layout::catalog_lock}, {layout::name(table)});
  if (auto earlier = transfer_with_token(txn, table.owner, TransferKind::Import, request.token)) {
    if (earlier->request.fingerprint != request.fingerprint) throw wording::import_conflict();
    if (!earlier->ending) return *std::move(earlier);
  }
  if (holder_of_name(txn, table)) throw wording::table_exists(table.table.text());
  check_room_for_transfer(txn, table.owner, TransferKind::Import);
  // The job makes the table, with this id, once it has found the bucket.
  const TableId id = context_.new_table_id();
  return commit_start(txn, begin_transfer(txn, table, id, std::move(work), std::move(request)));
}

Transfer Transfers::start_bulk_put(const TableArn& table, BulkPut work, ClientRequest request) {
  NamedTableTransaction txn(context_, table);
  if (auto earlier = transfer_with_token(txn, table.owner, TransferKind::BulkPut, request.token)) {
    if (earlier->request.fingerprint != request.fingerprint) {
      throw wording::bulk_operation_conflict();
    }
    return *std::move(earlier);
  }
  check_takes_bulk_put(txn, txn.locked(), work);
  check_room_for_transfer(txn, table.owner, TransferKind::BulkPut);
  const TableId& id = txn.locked().id();
  return commit_start(txn, begin_transfer(txn, table, id, std::move(work), std::move(request)));
}

Transfer Transfers::cancel(const TransferArn& bulk_put) {
  Transaction txn(context_, {layout::catalog_lock});
  TransferRow row = require_transfer(txn.raw(), bulk_put);
  if (row.transfer.ending) return row.transfer;
  row.transfer.is_cancelled = true;
  return commit_start(txn, row);
}

}  // namespace freshet::engine
