#include "engine/txn/transfer_rows.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/ascii.hpp"
#include "engine/format/layout.hpp"

namespace freshet::engine {
namespace {

constexpr std::size_t transfers_per_page = 256;
constexpr Duration token_lifetime = std::chrono::hours(8);
constexpr std::size_t id_time_digits = 14;

std::string id_prefix(std::int64_t millis) { return fmt::format("{:0{}}", millis, id_time_digits); }
std::int64_t millis_of(Instant time) { return micros_of(time) / 1000; }

// An id ends in a digest of its token, so that a token's first use can be found by the keys alone.
std::string id_suffix(const Namespace& owner, const std::string& token) {
  return '-' + to_hex(sha256_of(fmt::format("{}:{}:{}", owner.account, owner.region, token)))
                   .substr(0, 8);
}

// The clock can stall or step back, but ids must keep their order.
std::int64_t next_id_millis(Transaction& txn, const Namespace& owner, TransferKind kind) {
  storage::Scan newest = layout::transfers_of(owner, kind, 1);
  newest.backward = newest.keys_only = true;
  const storage::Snapshot found = txn.read({.scan = newest});
  if (found.rows.empty()) return millis_of(txn.now());
  const std::string_view id = layout::transfer_id_in(found.rows[0].key);
  const auto last = parse_whole<std::int64_t>(id.substr(0, id_time_digits));
  return std::max(millis_of(txn.now()), last.value_or(0) + 1);
}

}  // namespace

TransferRow begin_transfer(Transaction& txn, const TableArn& table, const TableId& table_id,
                           Transfer::Work work, ClientRequest request) {
  Context& context = txn.context();
  const auto kind = static_cast<TransferKind>(work.index());
  const std::string seed = request.token.empty() ? context.new_table_id().text() : request.token;
  TransferRow row;
  row.transfer.arn = {table, kind, id_prefix(next_id_millis(txn, table.owner, kind))};
  row.transfer.arn.id += id_suffix(table.owner, seed);
  row.transfer.table_id = table_id;
  row.transfer.started_at = txn.now();
  row.transfer.request = std::move(request);
  row.transfer.work = std::move(work);
  // A time long past keeps it due even if the clock steps back.
  set_due(txn, row, context.delayed_until(txn.now()).value_or(Instant()));
  return row;
}

void store_transfer(Transaction& txn, const TransferRow& row) {
  txn.put(layout::transfer(row.transfer.arn), encode(row));
}

void erase_transfer(Transaction& txn, TransferRow& row) {
  set_due(txn, row, std::nullopt);
  txn.erase(layout::transfer(row.transfer.arn));
}

void set_due(Transaction& txn, TransferRow& row, std::optional<Instant> due) {
  const storage::RowKey address = layout::transfer(row.transfer.arn);
  if (row.due) txn.erase(layout::queued_transfer(*row.due, address));
  if (due) txn.put(layout::queued_transfer(*due, address), "");
  row.due = due;
}

std::optional<TransferRow> find_transfer(const RawReader& source, const TransferArn& arn) {
  const storage::Read read{.keys = {layout::transfer(arn)}};
  auto row = decode_if_present<TransferRow>(read_checked(source, read).values[0]);
  if (row && row->transfer.arn.text() != arn.text()) row.reset();
  return row;
}

std::optional<Transfer> transfer_with_token(Transaction& txn, const Namespace& owner,
                                            TransferKind kind, const std::string& token) {
  if (token.empty()) return std::nullopt;
  const Instant oldest = txn.now() - token_lifetime;
  const std::string suffix = id_suffix(owner, token);
  storage::Scan recent = layout::transfers_of(owner, kind, transfers_per_page);
  recent.range.from += id_prefix(millis_of(oldest));
  recent.keys_only = true;
  std::optional<Transfer> found;
  storage::scan_all(txn, recent, [&](const storage::Row& row) {
    if (!row.key.ends_with(suffix)) return;
    const storage::RowKey address{recent.space, recent.scope, row.key};
    Transfer transfer = decode<TransferRow>(txn.require(address)).transfer;
    if (transfer.request.token == token) found = std::move(transfer);
  });
  return found;
}

std::vector<Transfer> unfinished_transfers(Transaction& txn, const std::string& account,
                                           TransferKind kind) {
  // A server with a longer delay than this one's may have started some.
  const Instant latest_start =
      txn.now() + txn.context().control_plane_delay() + std::chrono::hours(24);
  std::vector<Transfer> transfers;
  const auto look_at = [&](const storage::Row& entry) {
    const storage::RowKey address = layout::transfer_queued_by(entry.key);
    if (address.scope != account) return;
    const auto row = decode_if_present<TransferRow>(read_if_sound(txn.raw(), address));
    if (row && row->transfer.arn.kind == kind && !row->transfer.ending) {
      transfers.push_back(row->transfer);
    }
  };
  storage::scan_all(txn.raw(), layout::transfers_due(latest_start, transfers_per_page), look_at);
  return transfers;
}

void hold_source(TransferRow& row, LockedTable& table, Position as_of,
                 std::optional<Position> changes_after) {
  row.source = {table.id(), as_of, changes_after, storage::KeyRange::all()};
  table.head.pins.push_back(Pin::lasting(row.source->pinned()));
}

void release_source(Transaction& txn, TransferRow& row) {
  const std::optional<TransferSource> source = std::exchange(row.source, std::nullopt);
  LockedTable* table = source ? txn.table(source->table) : nullptr;
  if (table == nullptr) return;
  Head& head = table->head;
  const auto pin = std::ranges::find(head.pins, Pin::lasting(source->pinned()));
  if (pin != head.pins.end()) head.pins.erase(pin);
  if (table->table().deleted) {
    // The purge will erase the history.
    if (head.pins.empty()) head.history.reset();
  } else if (head.history) {
    head.bring_forward(Deadline::History, txn.now());
  }
}

std::vector<TableId> tables_held_by(const TransferRow& row) {
  std::vector<TableId> ids;
  if (row.source) ids.push_back(row.source->table);
  if (row.target) ids.push_back(*row.target);
  return ids;
}

}  // namespace freshet::engine
