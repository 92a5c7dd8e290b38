#pragma once

#include "engine/format/head.hpp"
#include "engine/txn/context.hpp"
#include "model/error.hpp"

namespace freshet::engine {

struct FoundTable {
  TablePtr table;
  Head head;
  Instant now;
};

Status status_of(const Table&, Instant now);

// The id of the table that has the name, which may be CREATING or DELETING. Never cached.
std::optional<TableId> look_up_id(Context&, const TableArn&);
std::optional<FoundTable> look_up(Context&, const TableArn&);

// As the control plane words it. Terraform relies on these words.
ApiError table_not_found(const TableName&);

// The tables that one request names. Each comes from the cache if it is there, and so is only a
// guess until is_current() has confirmed it.
class CachedTables {
 public:
  // A table that takes reads and writes, and has that id if one is given. Otherwise throws
  // ResourceNotFoundException, which holds once the guesses so far have been confirmed.
  TablePtr table(Context&, const Namespace&, const TableName&, const std::optional<TableId>&);

  const std::vector<TablePtr>& all() const { return tables_; }

 private:
  std::vector<TablePtr> tables_;
};

// Compares a guess with its table's head row, and drops it from the cache if it was wrong.
bool is_current(Context&, const Table& cached, const std::optional<Bytes>& head_row);

// A request whose guesses are wrong this many times running gets too_many_changes().
inline constexpr int max_stale_attempts = 16;
ApiError too_many_changes();

}  // namespace freshet::engine
