#include "engine/catalog/incarnation.hpp"

#include <fmt/format.h>

#include "engine/format/layout.hpp"
#include "engine/txn/transaction.hpp"
#include "storage/paging.hpp"

namespace freshet::engine {
namespace {

// The highest incarnation that owns an unfinished purge. Live tables name none, so they are not
// read.
std::int64_t highest_named(Transaction& txn) {
  std::int64_t highest = 0;
  storage::Scan purges = layout::deadlines_due(Deadline::Purge, Instant::max(), 256);
  purges.keys_only = true;
  storage::scan_all(txn, purges, [&](const storage::Row& row) {
    // One table's damage must not keep the server from starting.
    if (const auto head = read_if_sound(txn.raw(), layout::head(layout::table_in(row.key)))) {
      highest = std::max(highest, Head::decode(*head).purge_owner.value_or(0));
    }
  });

  return highest;
}

}  // namespace

std::int64_t mint_incarnation(Context& context) {
  const storage::RowKey counter = layout::incarnation();
  Transaction txn(context, {layout::catalog_lock}, {counter});
  const std::int64_t last = counter_in(counter, txn.get(counter));
  if (const std::int64_t named = highest_named(txn); named > last) {
    throw storage::Error(fmt::format(
        "the database's incarnation counter is {}, but a deleted table names incarnation {}", last,
        named));
  }
  txn.put(counter, std::to_string(last + 1));
  txn.commit();
  return last + 1;
}

}  // namespace freshet::engine
