#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace freshet::storage {

// A space is one SQL table of (scope, key, value) rows, ordered by key within each scope.
// These numbers are stored in the rows of `heads`, so a new space goes at the end.
enum class Space : std::uint8_t {
  Counters,
  Names,
  Tables,
  Streams,
  Deadlines,
  Tokens,
  Heads,
  Items,
  IndexEntries,
  Expiries,
  Shards,
  Records,
  History,
  Snapshots,
  Transfers,
  Outbox,
};

// The SQL table that holds a space.
struct SqlTable {
  std::string_view name;
  std::string_view scope_column;
  // Its rows are never replaced, so they are stored by a plain INSERT, and a duplicate is an error.
  bool write_once = false;
};

// Indexed by index_of(space).
inline constexpr auto sql_tables = std::to_array<SqlTable>({
    {"counters", "scope"},
    {"names", "scope"},
    {"tables", "scope"},
    {"streams", "scope"},
    {"deadlines", "scope"},
    {"tokens", "scope"},
    {"heads", "table_id"},
    {"items", "table_id"},
    {"index_entries", "table_id"},
    {"expiries", "table_id"},
    {"shards", "table_id"},
    {"records", "table_id", true},
    {"history", "table_id"},
    {"snapshots", "scope"},
    {"transfers", "scope"},
    {"outbox", "table_id"},
});

inline constexpr std::size_t space_count = sql_tables.size();

constexpr std::size_t index_of(Space space) { return static_cast<std::size_t>(space); }

}  // namespace freshet::storage
