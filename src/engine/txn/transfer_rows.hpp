#pragma once

#include <optional>
#include <vector>

#include "engine/format/transfer_row.hpp"
#include "engine/txn/transaction.hpp"

// The rows of transfers, and the queue of those that are due. The catalog's lock guards both.
namespace freshet::engine {

// Gives the transfer an id, and queues it. The caller completes the row, and stores it.
TransferRow begin_transfer(Transaction& txn, const TableArn& table, const TableId& table_id,
                           Transfer::Work work, ClientRequest request = {});
void store_transfer(Transaction& txn, const TransferRow& row);
void erase_transfer(Transaction& txn, TransferRow& row);
// Moves it in the queue, or takes it out. The row must then be stored.
void set_due(Transaction& txn, TransferRow& row, std::optional<Instant> due);

std::optional<TransferRow> find_transfer(const RawReader& source, const TransferArn& arn);
// The latest transfer of that kind that was started with the token, while the token lasts.
std::optional<Transfer> transfer_with_token(Transaction& txn, const Namespace& owner,
                                            TransferKind kind, const std::string& token);
// In every region.
std::vector<Transfer> unfinished_transfers(Transaction& txn, const std::string& account,
                                           TransferKind kind);

// Keeps the table's past readable until it is released, even if the table is deleted.
void hold_source(TransferRow& row, LockedTable& table, Position as_of,
                 std::optional<Position> changes_after = std::nullopt);
// Does nothing unless the transfer holds a table, which must then be locked.
void release_source(Transaction& txn, TransferRow& row);
// The tables that releasing or ending the transfer must lock.
std::vector<TableId> tables_held_by(const TransferRow& row);

}  // namespace freshet::engine
