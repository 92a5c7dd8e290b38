#include "engine/snapshots/copier.hpp"

#include <algorithm>

#include "engine/catalog/redefinition.hpp"
#include "engine/txn/history.hpp"
#include "engine/write/item_change.hpp"

namespace freshet::engine {
namespace {

constexpr Duration lease = std::chrono::minutes(1);
constexpr std::size_t items_per_page = 512;
constexpr std::size_t bytes_per_step = std::size_t{16} << 20;

LockedTable& still_there(Transaction& txn, const TableId& id) {
  LockedTable* locked = txn.table(id);
  if (locked == nullptr || locked->table().deleted) throw CopyInterrupted();
  return *locked;
}

}  // namespace

LockedTable& Copier::add(Transaction& txn, const LockedTable& source, const TableArn& arn,
                         TableSpec spec) {
  LockedTable& target = txn.add_table(
      {.id = txn.context().new_table_id(), .arn = arn, .created_at = txn.now(), .unnamed = true});
  respecify(txn, target, std::move(spec));
  copies_.push_back({source.id(), target.id(), source.head.last_position});
  return target;
}

std::vector<TableId> Copier::tables() const {
  std::vector<TableId> ids;
  for (const Copy& copy : copies_) {
    if (copy.remaining) ids.push_back(copy.source);
    ids.push_back(copy.target);
  }
  return ids;
}

bool Copier::step(Transaction& txn) {
  // However long the locks took to read, each step copies something.
  bool has_copied = false;
  for (Copy& copy : copies_) {
    if (copy.pin) unpin(txn, copy);
    while (copy.remaining && (!has_copied || !txn.is_full(bytes_per_step))) {
      copy_page(txn, copy);
      has_copied = true;
    }
  }

  if (std::ranges::any_of(copies_, [](const Copy& copy) { return copy.remaining.has_value(); })) {
    pause(txn);
    return false;
  }
  for (const Copy& copy : copies_)
    still_there(txn, copy.target).head.deadline(Deadline::Abandonment).reset();
  return true;
}

void Copier::pause(Transaction& txn) {
  const Instant lapses_at = txn.now() + lease;
  for (Copy& copy : copies_) {
    still_there(txn, copy.target).head.deadline(Deadline::Abandonment) = lapses_at;
    if (!copy.remaining) continue;
    Head& source = still_there(txn, copy.source).head;
    source.pins.push_back(copy.pin.emplace(Pin{copy.as_of, lapses_at}));
    source.bring_forward(Deadline::History, lapses_at);
  }
}

void Copier::copy_page(Transaction& txn, Copy& copy) {
  LockedTable& target = still_there(txn, copy.target);
  storage::Scan scan{storage::Space::Items, copy.source.text(), *copy.remaining, items_per_page};
  storage::Snapshot page = txn.read({.scan = scan});
  const bool more = Past(txn.raw(), copy.source, copy.as_of).rewind_and_advance(scan, page);
  for (storage::Row& row : page.rows) {
    const ItemChange change{.row = {scan.space, copy.target.text(), std::move(row.key)},
                            .after = Image(std::optional(std::move(row.value)))};
    stage_change(txn, target, change);
  }
  // The jobs that erase rows size their steps by this count.
  txn.context().items_written += page.rows.size();
  copy.remaining = scan.range;
  if (!more) copy.remaining.reset();
}

void Copier::unpin(Transaction& txn, Copy& copy) {
  Head& source = still_there(txn, copy.source).head;
  const auto pin = std::ranges::find(source.pins, *copy.pin);
  if (pin == source.pins.end() || pin->lapses_at <= txn.now()) throw CopyInterrupted();
  source.pins.erase(pin);
  source.bring_forward(Deadline::History, txn.now());
  copy.pin.reset();
}

}  // namespace freshet::engine
