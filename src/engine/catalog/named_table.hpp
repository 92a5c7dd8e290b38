#pragma once

#include "engine/txn/transaction.hpp"

namespace freshet::engine {

// A transaction that holds the catalog's lock, and that of the table that had the name when the
// call began. If that table is deleted while the call waits, the call fails: it never moves on to a
// later table of the same name.
class NamedTableTransaction : public Transaction {
 public:
  // Throws ResourceNotFoundException.
  NamedTableTransaction(Context& context, const TableArn& arn);

  LockedTable& locked() { return *locked_; }

 private:
  NamedTableTransaction(Context& context, const TableArn& arn, const TableId& id);

  LockedTable* locked_ = nullptr;
};

// The table that has the name, which may be CREATING or DELETING. These two need the catalog's
// lock.
std::optional<TableId> holder_of_name(Transaction& txn, const TableArn& arn);
// Makes a table, whose name must be free. `table` gives its id and ARN, and whatever else is not
// part of the spec.
LockedTable& add_named_table(Transaction& txn, Table table, TableSpec spec);

TableDescription describe(const Table& table, const Head& head, Instant now);
TableDescription commit_and_describe(Transaction& txn, const LockedTable& locked);

}  // namespace freshet::engine
