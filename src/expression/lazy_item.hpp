#pragma once

#include <cstddef>
#include <forward_list>
#include <optional>
#include <string_view>
#include <vector>

#include "expression/tree.hpp"
#include "model/stored_item.hpp"
#include "model/stored_json.hpp"

namespace freshet::expression {

// Finds values in a stored item, reading only as far as each one and parsing nothing else. Most
// items fail a filter's first test. It earns its place on the benchmark's row "Scan of 400 orders".
class LazyItem {
 public:
  // `item` must outlive this.
  explicit LazyItem(const StoredItem& item);

  // Null if the path leads nowhere. The value lasts as long as this object.
  const Value* value_at(const Path& path);

 private:
  struct Passed {
    std::string_view quoted_name;
    StoredJsonCursor value;
  };

  std::optional<StoredJsonCursor> find_attribute(std::string_view name);

  const StoredItem& item_;
  // The attributes that earlier searches have reached, in their stored order.
  std::vector<Passed> passed_;
  bool has_passed_all_ = false;
  std::size_t searches_ = 0;
  std::size_t parsed_bytes_ = 0;
  std::forward_list<Value> found_;
  std::optional<Item> whole_;
};

}  // namespace freshet::expression
