#include "engine/catalog/account_tables.hpp"

#include "engine/catalog/deletion.hpp"
#include "engine/format/kinesis_rows.hpp"
#include "engine/format/layout.hpp"
#include "engine/txn/lookup.hpp"

namespace freshet::engine {
namespace {

storage::Scan all_of_account(storage::Space space, const std::string& account) {
  return layout::whole(space, account, 256);
}

}  // namespace

std::vector<TableId> tables_named_by(const RawReader& source, const std::string& account) {
  std::vector<TableId> ids;
  const CheckedReader checked{source};
  for (const std::string& scope : {account, kinesis_rows::holding_account(account)}) {
    storage::scan_all(
        checked, all_of_account(storage::Space::Names, scope),
        [&](const storage::Row& row) { ids.push_back(decode<Name>(row.value).table); });
  }
  return ids;
}

void with_tables_locked(Context& context,
                        const std::function<std::vector<TableId>(const RawReader&)>& find,
                        const std::function<void(Transaction&)>& work) {
  for (int attempt = 0; attempt < max_stale_attempts; ++attempt) {
    const std::vector<TableId> ids = find(context.raw);
    std::vector<std::string> locks{layout::catalog_lock};
    std::vector<storage::RowKey> definitions;
    for (const TableId& id : ids) {
      locks.push_back(id.text());
      definitions.push_back(layout::table(id));
    }
    Transaction txn(context, std::move(locks), std::move(definitions));
    if (find(txn.raw()) != ids) continue;
    work(txn);
    return;
  }
  throw too_many_changes();
}

std::size_t delete_tables_of(Transaction& txn, const std::string& account) {
  std::size_t deleted = 0;
  for (const TableId& id : tables_named_by(txn.raw(), account)) {
    txn.require(layout::head(id));
    LockedTable& locked = *txn.table(id);
    if (locked.table().deleted) {
      txn.erase(layout::name(locked.table().arn));
    } else {
      delete_table(txn, locked, std::nullopt);
      if (!locked.table().kinesis) ++deleted;
    }
  }
  unlist_streams(txn, all_of_account(storage::Space::Streams, account));
  return deleted;
}

}  // namespace freshet::engine
