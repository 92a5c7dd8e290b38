// Catalog::reset.

#include "engine/catalog/catalog.hpp"
#include "engine/catalog/damaged_tables.hpp"
#include "engine/catalog/deletion.hpp"
#include "engine/format/layout.hpp"
#include "engine/txn/lookup.hpp"

namespace freshet::engine {
namespace {

storage::Scan all_of_account(storage::Space space, const std::string& account) {
  return layout::whole(space, account, 256);
}

template <class Source>
std::vector<TableId> tables_named_by(Source& source, const std::string& account) {
  std::vector<TableId> ids;
  storage::scan_all(source, all_of_account(storage::Space::Names, account),
                    [&](const storage::Row& row) { ids.push_back(decode<Name>(row.value).table); });
  return ids;
}

std::size_t delete_all_at_once(Context& context, const std::string& account) {
  for (int attempt = 0; attempt < max_stale_attempts; ++attempt) {
    const std::vector<TableId> ids = tables_named_by(context, account);
    std::vector<std::string> locks{layout::catalog_lock};
    for (const TableId& id : ids) locks.push_back(id.text());
    Transaction txn(context, std::move(locks));
    if (tables_named_by(txn, account) != ids) continue;

    std::size_t deleted = 0;
    for (const TableId& id : ids) {
      txn.require(layout::head(id));
      LockedTable& locked = *txn.table(id);
      if (locked.table().deleted) {
        txn.erase(layout::name(locked.table().arn));
      } else {
        delete_table(txn, locked, std::nullopt);
        ++deleted;
      }
    }
    unlist_streams(txn, all_of_account(storage::Space::Streams, account));
    txn.commit();
    return deleted;
  }
  throw too_many_changes();
}

std::size_t delete_each_despite_damage(Context& context, const std::string& account) {
  std::size_t deleted = 0;
  const storage::Scan names = all_of_account(storage::Space::Names, account);
  storage::scan_all(context.raw, names, [&](const storage::Row& row) {
    delete_damaged_table(context, layout::arn_in({names.space, account, row.key}),
                         Protection::Ignore);
    ++deleted;
  });
  return deleted;
}

}  // namespace

std::size_t Catalog::reset(const std::string& account) {
  std::size_t deleted = 0;
  try {
    deleted = delete_all_at_once(context_, account);
  } catch (const storage::Damage&) {
    deleted = delete_each_despite_damage(context_, account);
    deleted += delete_all_at_once(context_, account);
  }
  // Test suites reset many times a second, so the memory or disk must come back promptly.
  if (context_.on_purge_due) context_.on_purge_due();
  return deleted;
}

}  // namespace freshet::engine
