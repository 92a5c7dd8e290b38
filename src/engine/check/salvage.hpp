#pragma once

#include <functional>

#include "model/ids.hpp"
#include "model/stored_item.hpp"
#include "storage/view.hpp"

namespace freshet::engine {

struct Unsalvaged {
  std::size_t damaged_items = 0;
  // The items on a damaged page of the file cannot be counted.
  bool met_damaged_pages = false;
};

// Calls `take` for each sound item of the table, and changes nothing. It needs neither the table's
// definition nor its head. Throws storage::Error if nothing has that id.
Unsalvaged salvage_items(storage::View& view, const TableId& table,
                         const std::function<void(const StoredItem&)>& take);

}  // namespace freshet::engine
