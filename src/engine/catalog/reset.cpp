// Catalog::reset.

#include "engine/catalog/account_tables.hpp"
#include "engine/catalog/catalog.hpp"
#include "engine/catalog/damaged_tables.hpp"
#include "engine/catalog/transfer_lifecycle.hpp"
#include "engine/format/kinesis_rows.hpp"
#include "engine/format/layout.hpp"

namespace freshet::engine {
namespace {

std::size_t delete_all_at_once(Context& context, const std::string& account) {
  std::size_t deleted = 0;
  const auto find = [&](const RawReader& source) { return tables_named_by(source, account); };
  with_tables_locked(context, find, [&](Transaction& txn) {
    deleted = delete_tables_of(txn, account);
    txn.commit();
  });
  return deleted;
}

std::size_t delete_each_despite_damage(Context& context, const std::string& account) {
  std::size_t deleted = 0;
  const storage::Scan names = layout::whole(storage::Space::Names, account, 256);
  storage::scan_all(context.raw, names, [&](const storage::Row& row) {
    delete_damaged_table(context, layout::arn_in({names.space, account, row.key}),
                         Protection::Ignore);
    ++deleted;
  });
  return deleted;
}

}  // namespace

std::size_t Catalog::reset(const std::string& account) {
  // These go first, since an import could otherwise make a table after the others had gone.
  discard_transfers_of(context_, account);
  std::size_t deleted = 0;
  try {
    deleted = delete_all_at_once(context_, account);
  } catch (const storage::Damage&) {
    deleted = delete_each_despite_damage(context_, account);
    delete_each_despite_damage(context_, kinesis_rows::holding_account(account));
    deleted += delete_all_at_once(context_, account);
  }
  context_.mishaps.restart(account);
  // Test suites reset many times a second, so the memory or disk must come back promptly.
  if (context_.on_purge_due) context_.on_purge_due();
  return deleted;
}

}  // namespace freshet::engine
