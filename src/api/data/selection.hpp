#pragma once

#include <optional>
#include <vector>

#include "api/data/bookmark.hpp"
#include "api/data/reports.hpp"
#include "engine/read/reader.hpp"
#include "expression/partiql/statement.hpp"

namespace freshet::api {

// One page of a SELECT's results.
struct Selection {
  std::vector<StoredItem> items;
  // Absent at the end.
  std::optional<Bookmark> next;
};

// `request` gives the table, the limit and the consistency; the statement gives the rest.
Selection select_page(engine::Reader, engine::PageRequest request,
                      const expression::partiql::Select&, Bookmark from, Reports&);

}  // namespace freshet::api
