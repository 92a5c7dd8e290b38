#pragma once

#include <functional>
#include <string>

#include "model/ids.hpp"
#include "model/stored_item.hpp"
#include "storage/view.hpp"

// Looking a database over, and getting items out of a damaged one. Neither changes anything.
namespace freshet::engine {

struct CheckSummary {
  std::size_t tables = 0;
  std::size_t items = 0;
  std::size_t records = 0;
  std::size_t faults = 0;
};

// Calls `report` with a line for each fault, which begins by naming its table. Memory grows with
// the number of tables and shards, but not of items or records.
CheckSummary check_database(storage::View& view,
                            const std::function<void(const std::string&)>& report);

// Calls `take` for each sound item of the table, and returns how many damaged ones it passed over.
// It needs neither the table's definition nor its head. Throws storage::Error if nothing has that
// id.
std::size_t salvage_items(storage::View& view, const TableId& table,
                          const std::function<void(const StoredItem&)>& take);

}  // namespace freshet::engine
