#pragma once

#include "engine/txn/companions.hpp"
#include "engine/txn/transaction.hpp"

namespace freshet::engine {

// A transaction that holds the catalog's lock, and that of the table that had the name when the
// call began. If that table is deleted while the call waits, the call fails: it never moves on to a
// later table of the same name.
class NamedTableTransaction : public Transaction {
 public:
  // Throws ResourceNotFoundException.
  NamedTableTransaction(Context& context, const TableArn& arn);

  // For a table that had the name a moment ago. It locks `others` too.
  NamedTableTransaction(Context& context, const TableArn& arn, const TableId& id,
                        std::span<const TableId> others = {});

  LockedTable& locked() { return *locked_; }

 private:
  LockedTable* locked_ = nullptr;
};

// Runs `work` in such a transaction, with the table's companions locked as well. While it returns
// false, it is run again in another.
void with_named_members(Context& context, const TableArn& arn,
                        const std::function<bool(Transaction&, Members&)>& work);

// Throws ResourceInUseException unless the table can be changed now.
void check_takes_changes(const Table& table, Instant now);

// The table that has the name, which may be CREATING or DELETING. These two need the catalog's
// lock.
std::optional<TableId> holder_of_name(Transaction& txn, const TableArn& arn);
// Makes a table, whose name must be free. `table` gives its id and ARN, and whatever else is not
// part of the spec.
LockedTable& add_named_table(Transaction& txn, Table table, TableSpec spec);

// Makes the table that holds a new Kinesis stream.
LockedTable& add_kinesis_stream(Transaction& txn, const TableArn& holder, KinesisSettings settings);

TableDescription describe(const Table& table, const Head& head, Instant now);
// Adds the other replicas, which are read with no lock held.
void describe_replicas(const Context& context, const Table& table, TableDescription& description);
TableDescription commit_and_describe(Transaction& txn, const LockedTable& locked);

}  // namespace freshet::engine
