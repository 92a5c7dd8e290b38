#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "expression/tree.hpp"
#include "model/stored_item.hpp"

namespace freshet::expression {

// Cuts a projection out of stored items, without parsing any of them. It earns its place on the
// benchmark's row "Query of 100 orders".
class Sieve {
 public:
  explicit Sieve(const Projection& projection);

  // The same attributes as project() gives, with none of them parsed.
  StoredItem project(const StoredItem& item) const;

 private:
  class Cutter;

  // One place in an item that a path ends at or passes through. The first is the item itself.
  struct Place {
    bool is_wanted_whole = false;
    // These hold the numbers of further places. A name is spelt as in stored JSON, with its quotes.
    std::map<std::string, std::size_t, std::less<>> members;
    std::map<std::size_t, std::size_t> elements;
  };

  void add(const Path& path);

  std::vector<Place> places_{1};
  std::size_t path_count_ = 0;
};

}  // namespace freshet::expression
