#pragma once

#include <string>

#include "engine/txn/transfer_rows.hpp"

// The starts and ends of transfers that deleting a table, or resetting an account, brings about.
namespace freshet::engine {

// Begins and stores a backup of the table as it stands. The catalog must be locked.
TransferRow begin_backup(Transaction& txn, LockedTable& source, std::string name,
                         std::optional<Instant> expires_at = std::nullopt);
// Does that for a table that is about to be deleted, if it has recovery on.
void begin_system_backup(Transaction& txn, LockedTable& source);

// Erases the transfer, with a backup's copy or a table that it has not finished filling. The
// catalog and tables_held_by() must be locked.
void discard_transfer(Transaction& txn, TransferRow& row);
// Does that to each of the account's transfers, in every region.
void discard_transfers_of(Context& context, const std::string& account);

}  // namespace freshet::engine
