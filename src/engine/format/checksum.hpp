#pragma once

#include <string_view>

#include "storage/store.hpp"

// A stored value ends with a CRC-32 of the row's address and the rest of the value, so a row that
// has moved fails its check too. Counters and locks have none, and these functions pass them over.
namespace freshet::engine {

inline constexpr std::size_t checksum_bytes = 4;

void append_checksum(const storage::RowKey& row, Bytes& value);

// Removes the checksum from the value and returns true, or returns false if it does not match.
bool strip_checksum(storage::Space space, std::string_view scope, std::string_view key,
                    Bytes& value);
inline bool strip_checksum(const storage::RowKey& row, Bytes& value) {
  return strip_checksum(row.space, row.scope, row.key, value);
}

}  // namespace freshet::engine
