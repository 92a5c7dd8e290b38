#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/stored_item.hpp"

namespace freshet {

// Reads chosen top-level attributes of stored items, and steps over the rest without parsing them.
// Filters and projections usually name a small part of an item. It earns its place on the
// benchmark's row "Query with a filter and a projection".
class AttributeSieve {
 public:
  explicit AttributeSieve(std::span<const std::string_view> names);

  Item sift(const StoredItem& item) const;

 private:
  // The names in ascending order, spelt as in stored JSON, with their quotes.
  std::vector<std::string> quoted_names_;
};

}  // namespace freshet
