#include "engine/write/expiry_index.hpp"

#include "engine/format/layout.hpp"

namespace freshet::engine {

void stage_expiry_entry(Transaction& txn, LockedTable& locked, std::string_view item_key,
                        const Image& before, const Image& after) {
  const Table& table = locked.table();
  const std::optional<Instant> was = expiry_of(table, before.item());
  const std::optional<Instant> due = expiry_of(table, after.item());
  if (was == due) return;
  if (was) txn.erase(layout::expiry(table.id, table.expiry_index.value(), *was, item_key));
  if (due && is_believable(*due, txn.real_now())) {
    txn.put(layout::expiry(table.id, table.expiry_index.value(), *due, item_key), "");
    locked.head.bring_forward(Deadline::Expiry, *due);
  }
}

}  // namespace freshet::engine
