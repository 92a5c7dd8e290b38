#pragma once

#include <compare>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/time.hpp"
#include "storage/errors.hpp"
#include "storage/key_range.hpp"
#include "storage/space.hpp"

namespace freshet::storage {

struct RowKey {
  Space space;
  // Text without NUL: a table id in the data spaces.
  std::string scope;
  Bytes key;

  auto operator<=>(const RowKey&) const = default;
};

struct Row {
  Bytes key;
  Bytes value;
};

// Stops after `max_rows`, or after the row that brings the values to `max_bytes`.
struct Scan {
  Space space;
  std::string scope;
  KeyRange range;
  std::size_t max_rows;
  std::size_t max_bytes = std::size_t{1} << 20;
  bool backward = false;
};

struct Read {
  std::vector<RowKey> keys;
  std::optional<Scan> scan;
};

struct Snapshot {
  // One for each key, in order.
  std::vector<std::optional<Bytes>> values;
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

// Names each row at most once.
using Batch = std::vector<Mutation>;

enum class Sync {
  // A commit survives a power cut, and nobody sees it until it would.
  Full,
  // A commit survives the death of this process.
  Normal,
};

// For one thread. Rolls back if destroyed before commit().
class Transaction {
 public:
  virtual ~Transaction() = default;
  // Sees every commit made before the locks were taken.
  virtual Snapshot read(const Read&) = 0;
  // Stores the whole batch or none, and releases the locks. After OutcomeUnknown, never replay it.
  // It is synced fully if either the store or this call asks for that.
  virtual void commit(const Batch&, Sync) = 0;
};

struct Begun {
  std::unique_ptr<Transaction> transaction;
  Snapshot snapshot;
};

struct Traits {
  std::string_view name;
  // How many transactions on different tables can usefully run at once.
  std::size_t writers = 1;
  // Whether a read is a function call rather than a round trip.
  bool local = false;
};

// Safe to share between threads. Calls block, and throw storage::Error. A thread that holds a
// transaction must read through it, and may not begin another.
class Store {
 public:
  virtual ~Store() = default;
  virtual Traits traits() const = 0;
  // Waits for the locks of the `heads` rows with these scopes, and holds them to the end. It takes
  // them in one fixed order, so transactions cannot deadlock. A missing row locks nothing.
  // The transaction's first read follows at once, which saves a round trip.
  virtual Begun begin(std::span<const std::string> locks, const Read&) = 0;
  // Everything asked for, as of one moment. Takes no lock.
  virtual Snapshot read(const Read&) = 0;
};

}  // namespace freshet::storage
