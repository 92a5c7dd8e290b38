#include "engine/transfers/admission.hpp"

#include <algorithm>

#include "model/wording/transfers.hpp"

namespace freshet::engine {
namespace {

Instant earliest_of(const Table& table, Instant now) {
  if (!table.recovery_start) throw wording::recovery_is_off(table.arn.table.text());
  return table.earliest_restorable(now);
}

}  // namespace

TransferRow require_transfer(const RawReader& source, const TransferArn& arn) {
  if (std::optional<TransferRow> row = find_transfer(source, arn)) return *std::move(row);
  if (arn.kind == TransferKind::Backup) throw wording::backup_not_found(arn.text());
  if (arn.kind == TransferKind::Export) throw wording::export_not_found(arn.text());
  if (arn.kind == TransferKind::Import) throw wording::import_not_found(arn.text());
  throw wording::bulk_operation_not_found(arn.text());
}

void check_room_for_transfer(Transaction& txn, const Namespace& owner, TransferKind kind) {
  const std::ptrdiff_t limit = kind == TransferKind::Export ? 300 : 50;
  const auto is_here = [&](const Transfer& other) { return other.arn.table.owner == owner; };
  if (std::ranges::count_if(unfinished_transfers(txn, owner.account, kind), is_here) >= limit) {
    throw wording::too_many_transfers(limit, transfer_kinds.name_of(kind));
  }
}

Transfer commit_start(Transaction& txn, const TransferRow& row) {
  store_transfer(txn, row);
  txn.commit();
  if (const auto& wake = txn.context().on_transfer_due) wake();
  return row.transfer;
}

RecoveryWindow::RecoveryWindow(const LockedTable& locked, Instant now)
    : earliest(earliest_of(locked.table(), now)),
      latest(std::max(earliest, now)),
      first_(locked.table().recovery_start->position),
      last_(locked.head.last_position) {}

bool RecoveryWindow::contains(Instant time) const {
  return floor<std::chrono::seconds>(earliest) <= time && time <= latest;
}

Position RecoveryWindow::position_before(std::optional<Instant> time) const {
  return time ? std::clamp(Position::at(*time).previous(), first_, last_) : last_;
}

std::string quoted_time(Instant time) {
  const std::string text = format_timestamp(time);
  return text.substr(0, text.rfind('.')) + 'Z';
}

}  // namespace freshet::engine
