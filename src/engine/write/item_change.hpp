#pragma once

#include "engine/format/image.hpp"
#include "engine/format/record.hpp"
#include "engine/schema/consumption.hpp"
#include "engine/txn/transaction.hpp"

namespace freshet::engine {

struct ItemChange {
  storage::RowKey row;
  Item key;
  Image before;
  Image after;
  Cause cause = Cause::Request;
};

// The one way that an item changes: its row, index entries, expiry entry and stream record all go
// into one txn. Equal images change nothing, and make no record. It refuses nothing, so every
// check comes first.
Consumption stage_change(Transaction&, LockedTable&, const ItemChange&);

}  // namespace freshet::engine
