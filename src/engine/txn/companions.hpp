// A table's companions are the tables that its changes can reach: its other replicas, and the
// Kinesis streams of them all. Its definition names them, so they can be locked together with it.
#pragma once

#include "engine/txn/transaction.hpp"

namespace freshet::engine {

std::vector<TableId> companions_of(const Table& table);
// The same, from a definition that is read with no lock held, and so may be out of date.
std::vector<TableId> likely_companions_of(const RawReader& source, const TableId& id);
// Those that a write to the table changes in its own commit.
std::vector<TableId> written_with(const Table& table);

// Adds what a transaction must lock, and should read at once, to hold these tables.
void add_table_locks(std::span<const TableId> ids, std::vector<std::string>& locks,
                     std::vector<storage::RowKey>& wanted);

// Runs `work` with the table, its companions and `more_locks` locked, and gives what that returns.
// Gives false if the table has been deleted.
bool with_companions_locked(Context& context, const TableId& id,
                            const std::function<bool(Transaction&, LockedTable&)>& work,
                            const std::vector<std::string>& more_locks = {});

// A table, and then its replicas in other regions, if it has any.
using Members = std::vector<LockedTable*>;

// The table's companions must be locked.
Members members_of(Transaction& txn, LockedTable& locked);

// Makes these tables each other's peers, and nobody else's. One that is alone becomes an ordinary
// table. Call it after any change to what a Peer holds.
void link_members(const Members& members);

}  // namespace freshet::engine
