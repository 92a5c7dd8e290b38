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
  // False for a change that came from another replica, and for a transaction's check.
  bool replicates = true;
  Misdelivery misdelivery = Misdelivery::None;
};

// Every change to an item goes through here, so its row, index entries, expiry entry, history,
// records and place in the outbox always share a transaction. Equal images change nothing, and make
// no record. The caller must have made every check of the request, and have locked what the table
// is written_with(). If this throws, part of the change may be staged.
Consumption stage_change(Transaction& txn, LockedTable& locked, const ItemChange& change);

}  // namespace freshet::engine
