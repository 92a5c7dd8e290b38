// The two kinds of row in the `outbox` space. An entry is a change that the other replicas have yet
// to get, and is filed under its position. A claim is filed under an item's key, and has the stamp
// of the item's last change while that is undelivered. It keeps older changes from winning, so it
// is also the tombstone of a deleted item.
#pragma once

#include "engine/format/image.hpp"
#include "engine/format/position.hpp"
#include "model/ids.hpp"
#include "storage/store.hpp"

namespace freshet::engine::outbox_rows {

// Orders the changes of all replicas, as bytes: by position, and then by region.
using Stamp = Bytes;

Stamp stamp_of(Position position, const std::string& region);
Position position_of(const Stamp& stamp);

struct Entry {
  // Throws storage::Damage unless encode_entry() made the row.
  static Entry decode(const storage::Row& row);

  Position position;
  Bytes item_key;
  Item key;
  // The item's row, unless the change deleted it.
  std::optional<Bytes> after;
};

storage::RowKey entry(const TableId& table, Position position);
Bytes encode_entry(std::string_view item_key, const Item& key, const Image& after);
storage::Scan entries_of(const TableId& table, std::size_t limit);
Position position_in(std::string_view entry_key);

storage::RowKey claim(const TableId& table, std::string_view item_key);
storage::Scan claims_on(const TableId& table, const storage::KeyRange& item_keys,
                        std::size_t limit);
std::string_view item_key_in(std::string_view claim_key);

}  // namespace freshet::engine::outbox_rows
