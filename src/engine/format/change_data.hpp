// A table's change as a Kinesis record, in AWS's form.
#pragma once

#include "engine/format/catalog_rows.hpp"
#include "engine/format/image.hpp"

namespace freshet::engine {

struct ChangeImages {
  const Item& key;
  const Image& before;
  const Image& after;
  Cause cause;
};

std::string change_partition_key(std::string_view item_key);

// The table must have a live destination.
Bytes change_data(const Table& table, Position position, const ChangeImages& change);

}  // namespace freshet::engine
