#pragma once

#include <map>
#include <memory>
#include <vector>

#include "engine/format/head.hpp"
#include "engine/txn/context.hpp"

namespace freshet::engine {

// A table whose lock is held. Changes to it are stored when its Transaction commits.
class LockedTable {
 public:
  LockedTable(TablePtr table, std::optional<Head> stored);

  const TableId& id() const { return table_->id; }
  const Table& table() const { return *table_; }
  // The definition, to be changed. Other servers notice by the head's new version.
  Table& redefine();
  // Erases the definition and the head. The table's other rows must have gone.
  void forget() { forgotten_ = true; }

  Head head;
  // Records for the hot tier, which may have them only once they are committed.
  std::vector<HotTier::Arrival> arrivals;

 private:
  friend class Transaction;

  TablePtr table_;
  std::shared_ptr<Table> redefined_;
  std::optional<Head> stored_;
  bool forgotten_ = false;
};

// One transaction. Changes gather in memory, where later reads by key see them, and go down as one
// batch. Nothing is stored unless commit() is called.
class Transaction {
 public:
  // Takes the locks, then reads the time, the locked heads and `wanted` in one go.
  Transaction(Context& context, std::vector<std::string> locks,
              std::vector<storage::RowKey> wanted = {});

  Context& context() { return context_; }
  Instant now() const { return now_; }
  // Without the advances that tests have made.
  Instant real_now() const { return real_now_; }

  // A table whose lock was taken, deleted or not; null once it has been purged.
  LockedTable* table(const TableId& id);
  // The same for a table that has not been deleted.
  LockedTable* live_table(const TableId& id);
  // The table, if this cached definition of it is current; otherwise null.
  LockedTable* confirm(const TablePtr& cached);
  LockedTable& add_table(Table table);

  // Reads these rows in one call to the store, so that get() need not make a call for each.
  void prefetch(std::vector<storage::RowKey> keys);
  // The row as this transaction's changes have left it. Nullopt if there is none.
  const std::optional<Bytes>& get(const storage::RowKey& row);
  // Reads from the store, and so sees none of this transaction's changes.
  storage::Snapshot read(const storage::Read& read) { return transaction_->read(read); }

  void put(storage::RowKey row, Bytes value);
  void erase(storage::RowKey row);
  // Like put(), but cheaper, for a row that this transaction will not read back.
  void append_record(storage::RowKey row, Bytes value);
  std::size_t staged_bytes() const { return staged_bytes_; }

  // Stores every change atomically, and releases the locks. If it throws, the changes may or may
  // not have been stored.
  void commit();

 private:
  struct Cell {
    std::optional<Bytes> value;
    bool changed = false;
  };

  void keep(std::vector<storage::RowKey>& keys, storage::Snapshot& snapshot);
  LockedTable& hold(TablePtr table, std::optional<Head> head);
  void stage(LockedTable& locked);
  void publish(LockedTable& locked);

  Context& context_;
  std::vector<std::string> locks_;
  std::unique_ptr<storage::Transaction> transaction_;
  Instant now_;
  Instant real_now_;
  std::map<storage::RowKey, Cell> cells_;
  std::map<TableId, LockedTable> tables_;
  storage::Batch records_;
  std::size_t staged_bytes_ = 0;
};

}  // namespace freshet::engine
