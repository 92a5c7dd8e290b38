#include "engine/transfers/steps.hpp"
#include "engine/write/item_change.hpp"

namespace freshet::engine {

std::size_t take_copy_step(Step& step, std::size_t max_items) {
  TransferRow& row = step.row;
  std::vector<storage::Row> items = step.read_source(max_items);
  const bool is_last = !row.source->remaining;
  // Until the last step, the source's writers are not held up.
  const std::vector<TableId> locks = is_last ? tables_held_by(row) : std::vector{*row.target};
  step.commit(locks, [&](Transaction& txn) {
    LockedTable& target = step.table_to_write(txn, *row.target);
    for (storage::Row& item : items) {
      const ItemChange change{
          .row = {storage::Space::Items, target.id().text(), std::move(item.key)},
          .after = Image(std::optional(std::move(item.value)))};
      stage_change(txn, target, change);
    }
    if (is_last) step.end(txn, {.time = txn.now()});
  });
  step.context.items_written += items.size();
  return items.size();
}

}  // namespace freshet::engine
