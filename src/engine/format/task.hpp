#pragma once

#include <variant>

#include "base/time.hpp"
#include "engine/format/position.hpp"
#include "storage/key_range.hpp"
#include "storage/space.hpp"

namespace freshet::engine {

// Enters items in an index that was added after them.
struct BuildIndex {
  IndexId index = 0;
  // The keys of the items that have yet to be entered.
  storage::KeyRange remaining = storage::KeyRange::all();

  bool operator==(const BuildIndex&) const = default;
};

// Erases rows that nothing reads any more.
struct EraseRows {
  storage::Space space = storage::Space::Items;
  storage::KeyRange remaining = storage::KeyRange::all();

  bool operator==(const EraseRows&) const = default;
};

// Work on one table that is too long for one commit. It records how far it has come.
struct Task {
  // No job works on it before this time.
  Instant start;
  std::variant<BuildIndex, EraseRows> work;

  bool operator==(const Task&) const = default;
};

}  // namespace freshet::engine
