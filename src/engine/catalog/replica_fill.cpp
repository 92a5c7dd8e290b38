// A new replica copies its source's present items, a range of keys at a time, and gets deliveries
// for the ranges that it has. The source's claims are copied too, since its items already show the
// changes that those stand for.

#include "engine/catalog/deletion.hpp"
#include "engine/catalog/membership.hpp"
#include "engine/catalog/redefinition.hpp"
#include "engine/format/outbox_rows.hpp"
#include "engine/write/item_change.hpp"

namespace freshet::engine {

namespace {

constexpr std::size_t items_per_fill_step = 256;

// Returns the keys that it has dealt with.
storage::KeyRange copy_range(Transaction& txn, const LockedTable& source, LockedTable& replica) {
  storage::KeyRange range = *replica.table().unfilled;
  const storage::Scan next_items{storage::Space::Items, source.id().text(), range,
                                 items_per_fill_step};
  storage::Snapshot items = txn.read({.scan = next_items});
  if (items.cut_short) range.to = storage::key_after(items.rows.back().key);

  const storage::Scan their_claims =
      outbox_rows::claims_on(source.id(), range, items_per_fill_step);
  const storage::Snapshot claims = txn.read({.scan = their_claims});
  if (claims.cut_short) {
    range.to = storage::key_after(Bytes(outbox_rows::item_key_in(claims.rows.back().key)));
  }

  for (const storage::Row& claim : claims.rows) {
    txn.put(outbox_rows::claim(replica.id(), outbox_rows::item_key_in(claim.key)), claim.value);
  }
  for (storage::Row& item : items.rows) {
    if (!range.contains(item.key)) break;
    const ItemChange change{.row = {next_items.space, replica.id().text(), std::move(item.key)},
                            .after = Image(std::optional(std::move(item.value))),
                            .replicates = false};
    stage_change(txn, replica, change);
  }
  // Its own writes must come after all that it has copied.
  replica.head.last_position = std::max(replica.head.last_position, source.head.last_position);
  txn.context().items_written += items.rows.size();
  return range;
}

}  // namespace

bool fill_replica(Transaction& txn, const Members& members, LockedTable& replica) {
  const auto source = std::ranges::find_if(
      members, [](const LockedTable* member) { return !member->table().is_filling; });
  // Only the deletion of a damaged table can take its source away.
  if (source == members.end()) {
    delete_table(txn, replica, std::nullopt);
    return false;
  }

  const storage::KeyRange copied = copy_range(txn, **source, replica);
  Table& table = replica.redefine();
  table.unfilled->from = copied.to;
  if (copied.to != table.unfilled->to) return true;

  TableSpec spec = table.spec;
  spec.stream = (*source)->table().spec.stream;
  respecify(txn, replica, std::move(spec));
  table.is_filling = false;
  table.unfilled.reset();
  table.updating_until.reset();
  replica.head.deadline(Deadline::Fill).reset();
  link_members(members);
  return false;
}

}  // namespace freshet::engine
