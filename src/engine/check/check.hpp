#pragma once

#include <functional>
#include <string>

#include "storage/view.hpp"

// Looking a database over, which changes nothing.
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

}  // namespace freshet::engine
