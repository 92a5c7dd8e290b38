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

Status status_of(const Table& table, Instant now);

// The id of the table that has the name, which may be CREATING or DELETING. Never cached.
std::optional<TableId> look_up_id(Context& context, const TableArn& arn);
std::optional<FoundTable> look_up(Context& context, const TableArn& arn);

// Runs `work()` on the table that has this name. If that meets damage, the error gives the name,
// which a damaged definition cannot supply.
template <class Work>
auto naming_damage(const TableName& name, const Work& work) {
  try {
    return work();
  } catch (const storage::Damage& damage) {
    throw storage::Damage("looking up " + name.text() + ": " + damage.what());
  }
}

// The error for a missing table in operations such as DescribeTable. Terraform relies on its words.
ApiError table_not_found(const TableName& name);

// The tables that one request names. Their definitions come from the cache where possible, so none
// can be trusted until is_current() has confirmed it.
class CachedTables {
 public:
  // Finds a table that takes reads and writes, and has that id if one is given. Otherwise throws
  // ResourceNotFoundException, which stands only if the tables found before it prove current.
  TablePtr table(Context& context, const Namespace& owner, const TableName& name,
                 const std::optional<TableId>& id);

  const std::vector<TablePtr>& all() const { return tables_; }

 private:
  std::vector<TablePtr> tables_;
};

// Whether a cached definition matches its table's head. A stale one is dropped from the cache.
bool is_current(Context& context, const Table& cached, const std::optional<Bytes>& head_row);

// A request that meets a stale definition this many times in a row gets too_many_changes().
inline constexpr int max_stale_attempts = 16;
ApiError too_many_changes();

}  // namespace freshet::engine
