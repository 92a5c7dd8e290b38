#include "engine/catalog/transfer_lifecycle.hpp"

#include "base/log.hpp"
#include "engine/catalog/account_tables.hpp"
#include "engine/catalog/deletion.hpp"
#include "engine/catalog/redefinition.hpp"
#include "engine/format/layout.hpp"

namespace freshet::engine {
namespace {

constexpr Duration system_backup_lifetime = std::chrono::days(35);

void discard_at(Context& context, const storage::RowKey& address) {
  const auto read = [&](const RawReader& source) {
    return decode_if_present<TransferRow>(read_if_sound(source, address));
  };
  const auto find_tables = [&](const RawReader& source) {
    return tables_held_by(read(source).value_or(TransferRow()));
  };
  with_tables_locked(context, find_tables, [&](Transaction& txn) {
    if (std::optional<TransferRow> row = read(txn.raw())) discard_transfer(txn, *row);
    // A damaged row goes too.
    txn.erase(address);
    txn.commit();
  });
}

// Damage to a table must not keep a transfer from going. Deleting that table drops its pins.
template <class Work>
void despite_damage(const Work& work) {
  try {
    work();
  } catch (const storage::Damage& damage) {
    log::error(damage.what());
  }
}

}  // namespace

TransferRow begin_backup(Transaction& txn, LockedTable& source, std::string name,
                         std::optional<Instant> expires_at) {
  const Table& table = source.table();
  Backup backup{std::move(name), expires_at, table.spec, table.created_at, source.head.usage};
  TransferRow row = begin_transfer(txn, table.arn, table.id, std::move(backup));
  hold_source(row, source, source.head.last_position);

  LockedTable& copy = txn.add_table({.id = txn.context().new_table_id(),
                                     .arn = table.arn,
                                     .created_at = txn.now(),
                                     .unnamed = true});
  respecify(txn, copy, {.key = table.spec.key});
  row.target = copy.id();
  store_transfer(txn, row);
  return row;
}

void begin_system_backup(Transaction& txn, LockedTable& source) {
  const Table& table = source.table();
  if (!table.spec.recovery_days) return;
  begin_backup(txn, source, table.arn.table.text() + "$DeletedTableBackup",
               txn.now() + system_backup_lifetime);
}

void discard_transfer(Transaction& txn, TransferRow& row) {
  despite_damage([&] { release_source(txn, row); });
  despite_damage([&] {
    LockedTable* target = row.target ? txn.table(*row.target) : nullptr;
    if (target != nullptr && !target->table().deleted) delete_table(txn, *target, std::nullopt);
  });
  erase_transfer(txn, row);
}

void discard_transfers_of(Context& context, const std::string& account) {
  storage::Scan all = layout::whole(storage::Space::Transfers, account, 256);
  all.keys_only = true;
  storage::scan_all(context.raw, all, [&](const storage::Row& row) {
    discard_at(context, {all.space, all.scope, row.key});
  });
}

}  // namespace freshet::engine
