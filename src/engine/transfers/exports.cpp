// Transfers::start_export.

#include "engine/catalog/named_table.hpp"
#include "engine/transfers/admission.hpp"
#include "engine/transfers/export_filter.hpp"
#include "engine/transfers/transfers.hpp"
#include "engine/txn/lookup.hpp"
#include "model/wording/transfers.hpp"

namespace freshet::engine {
namespace {

void check_within(const RecoveryWindow& window, std::string_view member, Instant time) {
  if (window.contains(time)) return;
  throw wording::export_outside_window(member, quoted_time(time), quoted_time(window.earliest),
                                       quoted_time(window.latest));
}

void check_export_times(const Export& work, const Table& table, const RecoveryWindow& window) {
  const Instant to = work.time.value_or(window.latest);
  if (!work.from_time) {
    check_within(window, "ExportTime", to);
    return;
  }
  const Instant from = *work.from_time;
  if (from < floor<std::chrono::seconds>(table.created_at)) {
    throw wording::export_before_creation(format_timestamp(table.created_at) + 'Z');
  }
  if (to - from < std::chrono::minutes(15)) {
    throw wording::export_span_out_of_range("less than 15 minutes");
  }
  if (to - from > std::chrono::hours(24)) {
    throw wording::export_span_out_of_range("more than 24 hours");
  }
  check_within(window, "ExportFromTime", from);
  check_within(window, "ExportToTime", to);
}

}  // namespace

Transfer Transfers::start_export(const TableArn& table, Export work, ClientRequest request) {
  const ExportFilter filter(work.filter);
  NamedTableTransaction txn(context_, table);
  if (auto earlier = transfer_with_token(txn, table.owner, TransferKind::Export, request.token)) {
    if (earlier->request.fingerprint != request.fingerprint) throw wording::export_conflict();
    return *std::move(earlier);
  }

  LockedTable& locked = txn.locked();
  if (locked.table().deleted) throw table_not_found(table.table);
  const RecoveryWindow window(locked, txn.now());
  check_export_times(work, locked.table(), window);
  storage::KeyRange keys = filter.keys_in(locked.table());
  check_room_for_transfer(txn, table.owner, TransferKind::Export);

  const Position as_of = window.position_before(work.time);
  std::optional<Position> changes_after;
  if (work.from_time) changes_after = window.position_before(work.from_time);
  work.time = work.time.value_or(window.latest);
  work.key = locked.table().spec.key;
  TransferRow row = begin_transfer(txn, table, locked.id(), std::move(work), std::move(request));
  hold_source(row, locked, as_of, changes_after);
  row.source->remaining = std::move(keys);
  return commit_start(txn, row);
}

}  // namespace freshet::engine
