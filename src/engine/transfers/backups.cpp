// The calls that make, delete and restore backups, and that restore a table to a point in time.

#include "base/log.hpp"
#include "engine/catalog/account_tables.hpp"
#include "engine/catalog/named_table.hpp"
#include "engine/catalog/transfer_lifecycle.hpp"
#include "engine/format/layout.hpp"
#include "engine/transfers/admission.hpp"
#include "engine/transfers/runner.hpp"
#include "engine/transfers/transfers.hpp"
#include "engine/txn/lookup.hpp"
#include "model/wording/transfers.hpp"

namespace freshet::engine {
namespace {

// Runs `work` with the backup's row, under the locks of the catalog and of the backup's copy.
void with_backup_locked(Context& context, const TransferArn& arn,
                        const std::function<void(Transaction&, TransferRow&)>& work) {
  const auto find_tables = [&](const RawReader& source) {
    return tables_held_by(require_transfer(source, arn));
  };
  with_tables_locked(context, find_tables, [&](Transaction& txn) {
    TransferRow row = require_transfer(txn.raw(), arn);
    work(txn, row);
  });
}

void check_backup_is_idle(Transaction& txn, const Transfer& backup) {
  const std::string arn = backup.arn.text();
  if (!backup.ending) throw wording::backup_is_being_created(arn);
  const std::string& account = backup.arn.table.owner.account;
  for (const Transfer& restore : unfinished_transfers(txn, account, TransferKind::Restore)) {
    if (std::get<Restore>(restore.work).summary.backup_arn != arn) continue;
    throw wording::backup_is_being_restored(restore.arn.table.text());
  }
}

void check_target_is_free(Transaction& txn, const TableArn& target) {
  const std::optional<TableId> id = holder_of_name(txn, target);
  if (!id) return;
  const auto holder = decode<Table>(txn.require(layout::table(*id)));
  const std::string& name = target.table.text();
  if (!holder.restore) throw wording::restore_target_exists(name);
  const std::optional<std::string>& backup = holder.restore->backup_arn;
  throw wording::already_restoring(name, backup ? "backup" : "table",
                                   backup.value_or(holder.restore->source.text()));
}

// What a restore reads.
struct Origin {
  RestoreSummary summary;
  const TableSpec& spec;
  LockedTable& items;
  Position as_of;
};

TableDescription start_restore(Transaction& txn, const Origin& origin,
                               const RestoreRequest& request) {
  const TableArn& target = request.target;
  if (origin.summary.source.owner != target.owner && !request.overrides.settings.encryption) {
    throw wording::restore_needs_encryption();
  }
  TableSpec spec = restored_spec(origin.spec, request.overrides);
  check_room_for_transfer(txn, target.owner, TransferKind::Restore);

  Table table{.id = txn.context().new_table_id(),
              .arn = target,
              .is_filling = true,
              .restore = origin.summary};
  // If this were const, the newest GCC would warn falsely that it dangles.
  LockedTable& locked = add_named_table(txn, std::move(table), std::move(spec));
  TransferRow row = begin_transfer(txn, target, locked.id(), Restore{origin.summary});
  row.target = locked.id();
  hold_source(row, origin.items, origin.as_of);
  commit_start(txn, row);
  return describe(locked.table(), locked.head, txn.now());
}

}  // namespace

Transfer Transfers::back_up(const TableArn& table, std::string name) {
  NamedTableTransaction txn(context_, table);
  const Status status = status_of(txn.locked().table(), txn.now());
  if (status == Status::Creating || status == Status::Deleting) {
    throw wording::table_is_unsettled(status == Status::Creating ? "created" : "deleted",
                                      table.table.text());
  }
  check_room_for_transfer(txn, table.owner, TransferKind::Backup);
  Transfer backup = commit_start(txn, begin_backup(txn, txn.locked(), std::move(name)));

  // On AWS a backup is ready within moments, so few programs wait before they use one.
  try {
    TransferRunner(context_).step(layout::transfer(backup.arn));
  } catch (const std::exception& error) {
    // The backup has begun all the same, and the job will try again.
    log::debug(error.what());
  }
  return backup;
}

Transfer Transfers::delete_backup(const TransferArn& backup) {
  Transfer deleted;
  with_backup_locked(context_, backup, [&](Transaction& txn, TransferRow& row) {
    if (const auto expires_at = std::get<Backup>(row.transfer.work).expires_at) {
      throw wording::system_backup_stays(backup.text(), format_timestamp(*expires_at) + 'Z');
    }
    check_backup_is_idle(txn, row.transfer);
    deleted = row.transfer;
    discard_transfer(txn, row);
    txn.commit();
  });
  return deleted;
}

TableDescription Transfers::restore_backup(const TransferArn& backup,
                                           const RestoreRequest& request) {
  TableDescription restored;
  with_backup_locked(context_, backup, [&](Transaction& txn, TransferRow& row) {
    check_target_is_free(txn, request.target);
    check_backup_is_idle(txn, row.transfer);
    txn.require(layout::head(*row.target));
    LockedTable& copy = *txn.table(*row.target);
    const Origin origin{{backup.table, backup.text(), row.transfer.started_at},
                        std::get<Backup>(row.transfer.work).spec,
                        copy,
                        copy.head.last_position};
    restored = start_restore(txn, origin, request);
  });
  return restored;
}

TableDescription Transfers::restore_to_time(const TableArn& source, std::optional<Instant> time,
                                            const RestoreRequest& request) {
  NamedTableTransaction txn(context_, source);
  LockedTable& locked = txn.locked();
  if (locked.table().deleted) throw table_not_found(source.table);
  const RecoveryWindow window(locked, txn.now());
  if (time && !window.contains(*time)) {
    throw wording::bad_restore_time(quoted_time(*time), quoted_time(window.earliest),
                                    quoted_time(window.latest));
  }
  check_target_is_free(txn, request.target);
  const Origin origin{{source, std::nullopt, time.value_or(window.latest)},
                      locked.table().spec,
                      locked,
                      window.position_before(time)};
  return start_restore(txn, origin, request);
}

}  // namespace freshet::engine
