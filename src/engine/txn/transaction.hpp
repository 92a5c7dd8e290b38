#pragma once

#include <map>
#include <memory>
#include <span>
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
//
// It adds and removes the checksums. A damaged row throws storage::Damage when it is asked for, not
// when it is fetched, and the transaction can go on without it.
class Transaction {
 public:
  // One request's changes, to rows and to its tables' heads. They are dropped unless join() is
  // called, and until then get() does not see them. There can be one at a time.
  class Draft {
   public:
    // The tables must have been confirmed.
    Draft(Transaction& txn, std::span<const TablePtr> tables);
    Draft(const Draft&) = delete;
    ~Draft();

    // If this throws, the transaction must not commit.
    void join();

   private:
    friend Transaction;
    struct SavedTable {
      LockedTable* locked;
      Head head;
      std::size_t arrivals;
    };

    Transaction& txn_;
    std::vector<SavedTable> saved_;
    storage::Batch changes_;
    std::size_t records_before_;
  };
  // Takes the locks, then reads the time, the locked heads and `wanted` in one go.
  Transaction(Context& context, std::vector<std::string> locks,
              std::vector<storage::RowKey> wanted = {});
  Transaction(const Transaction&) = delete;

  Context& context() { return context_; }
  Instant now() const { return now_; }
  // Without the advances that tests have made.
  Instant real_now() const { return real_now_; }

  // Whether the transaction should commit what it has and take on no more, because it has handled
  // that many bytes or has held its locks for long enough.
  bool is_full(std::size_t max_bytes) const;
  // Call before storing more of a table's data. Throws storage::Error if memory is running out.
  void require_room() const;

  bool has_locked(std::span<const TableId> ids) const;

  // A table whose lock was taken, deleted or not; null once it has been purged.
  LockedTable* table(const TableId& id);
  // The same for a table that has a name, and has not been deleted.
  LockedTable* live_table(const TableId& id);
  // The table, if this cached definition of it is current; otherwise null.
  LockedTable* confirm(const TablePtr& cached);
  LockedTable& add_table(Table table);

  // Reads these rows in one call to the store, so that get() need not make a call for each. To
  // bound that call, it leaves out any row that is very large for a read of so many.
  void prefetch(std::vector<storage::RowKey> keys);
  // The row as this transaction's changes have left it. Nullopt if there is none.
  const std::optional<Bytes>& get(const storage::RowKey& row);
  // The same, for a row that must exist.
  const Bytes& require(const storage::RowKey& row);
  // These read from the store, and so see none of this transaction's changes.
  storage::Snapshot read(const storage::Read& read) const { return read_checked(raw_, read); }
  const RawReader& raw() const { return raw_; }

  void put(storage::RowKey row, Bytes value);
  void erase(storage::RowKey row);
  // Like put(), but cheaper, for a row that this transaction will not read back.
  void append_record(storage::RowKey row, Bytes value);

  // Stores every change atomically, and releases the locks. If it throws, the changes may or may
  // not have been stored.
  void commit();

 private:
  struct Cell {
    std::optional<Bytes> value;
    bool changed = false;
    bool damaged = false;
  };

  // The store's transaction. It ends at its first error, after which nothing may be committed.
  struct Stored {
    storage::Snapshot read(const storage::Read& read);
    storage::Transaction& open() const;

    std::unique_ptr<storage::Transaction> transaction;
  };

  void keep(storage::Read& read, storage::Snapshot& snapshot);
  void change(storage::Mutation mutation);

  LockedTable& hold(TablePtr table, std::optional<Head> head);
  void stage(LockedTable& locked);
  void publish(LockedTable& locked);

  Context& context_;
  std::vector<std::string> locks_;
  Stored stored_;
  RawReader raw_{&stored_};
  bool has_room_ = true;
  std::chrono::steady_clock::time_point locked_at_;
  Instant now_;
  Instant real_now_;
  std::map<storage::RowKey, Cell> cells_;
  std::map<TableId, LockedTable> tables_;
  storage::Batch records_;
  Draft* draft_ = nullptr;
  // What has been staged, and what get() had to fetch.
  std::size_t bytes_handled_ = 0;
};

}  // namespace freshet::engine
