#pragma once

#include <cstddef>

namespace freshet::engine {

struct Tally {
  std::size_t records_trimmed = 0;
  std::size_t shards_reclaimed = 0;
  std::size_t items_expired = 0;
  std::size_t tables_deleted = 0;
};

}  // namespace freshet::engine
