#pragma once

#include <compare>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"
#include "storage/errors.hpp"
#include "storage/key_range.hpp"
#include "storage/space.hpp"

// What the engine needs of a database: ordered rows of bytes, locks, and atomic batches.
namespace freshet::storage {

// A row's address.
struct RowKey {
  Space space;
  // Text without NUL. For the rows of a DynamoDB table, it is that table's id.
  std::string scope;
  // At most max_key_bytes long.
  Bytes key;

  auto operator<=>(const RowKey&) const = default;
};

// A row that a scan found.
struct Row {
  Bytes key;
  Bytes value;
};

// Asks for the rows of one scope whose keys are in `range`, in key order or its reverse. It stops
// after `max_rows`, or after the row that brings the total size of the values to `max_bytes`.
struct Scan {
  Space space;
  std::string scope;
  KeyRange range;
  std::size_t max_rows;
  std::size_t max_bytes = std::size_t{1} << 20;
  bool backward = false;
  // The rows come with empty values. Their stored sizes still count toward `max_bytes`.
  bool keys_only = false;
};

// Rows to fetch together. Either part may be empty.
struct Read {
  std::vector<RowKey> keys;
  std::optional<Scan> scan;
  // Cuts the value of each of the keys to this length, which bounds a read of rows of unknown size.
  std::optional<std::size_t> max_value_bytes;
};

// The answer to a Read, all of it as of one moment.
struct Snapshot {
  // One for each of the keys, in their order. Nullopt means that there is no such row.
  std::vector<std::optional<Bytes>> values;
  // What the scan found, in the scan's order.
  std::vector<Row> rows;
  // The scan stopped at a limit, so its range may hold more.
  bool cut_short = false;
  // The database's own clock, which may stall or step back.
  Instant clock;
};

struct Mutation {
  RowKey row;
  // Nullopt erases the row, if there is one.
  std::optional<Bytes> value;
};

// Changes to store together. It must name each row at most once.
using Batch = std::vector<Mutation>;

// How durable a commit is by the time it returns.
enum class Sync {
  // It survives a power cut. No read sees it before that is so.
  Full,
  // It survives the death of this process, but a power cut may lose it.
  Normal,
};

// Holds the locks that Store::begin took. Destroying it before commit() releases them, and stores
// nothing. It is for one thread, and must not outlive its store.
//
// Calls block, and throw storage::Error. After a commit or an error, it may only be destroyed.
class Transaction {
 public:
  virtual ~Transaction() = default;

  // Fetches `read` as of one moment, which follows every commit made before the locks were taken.
  // Rows that the locks do not protect may change between two reads.
  virtual Snapshot read(const Read& read) = 0;

  // Stores all of `batch` or none of it, and releases the locks. The commit is fully synced if
  // `sync` says so, or if the store was opened that way.
  //
  // Throws OutcomeUnknown if the batch may have been stored, and it must then never be replayed.
  // After any other storage::Error, nothing was stored.
  virtual void commit(const Batch& batch, Sync sync) = 0;
};

// A new transaction, and the answer to its first read.
struct Begun {
  std::unique_ptr<Transaction> transaction;
  Snapshot snapshot;
  // False when a database in memory has grown as far as it safely can. The memory that is left is
  // for reads and for changes that free some.
  bool has_room = true;
};

// How backends differ, as far as their callers need to know.
struct Traits {
  // "sqlite" or "postgres".
  std::string_view name;
  // How many transactions on different tables can usefully run at once.
  std::size_t writers = 1;
  // Whether a read is a function call rather than a round trip.
  bool local = false;
};

// A database. Safe to share between threads. Calls block, and throw storage::Error; a later call
// may succeed, since a store replaces the connections that it loses.
//
// A thread that holds a transaction must read through it, and must not begin another. On SQLite it
// could otherwise wait for itself.
class Store {
 public:
  virtual ~Store() = default;

  // Never blocks, and always gives the same answer.
  virtual Traits traits() const = 0;

  // Waits to lock the rows of `heads` whose scopes are in `locks`, then fetches `read`. Doing both
  // in one call saves a round trip.
  //
  // The locks exclude every server that shares the database. They are taken in one fixed order, so
  // transactions cannot deadlock. A scope that has no row locks nothing, and a backend may lock
  // more than was asked.
  virtual Begun begin(std::span<const std::string> locks, const Read& read) = 0;

  // Fetches `read` as of one moment, which follows every commit that has returned. It takes none of
  // the locks above, and never sees part of a batch.
  virtual Snapshot read(const Read& read) = 0;
};

}  // namespace freshet::storage
