#pragma once

#include <exception>
#include <vector>

#include "engine/txn/lookup.hpp"
#include "engine/write/write_request.hpp"

namespace freshet::engine {

// The rows that a request would touch, worked out from cached definitions before any lock is taken.
// Neither they nor the refusal can be trusted until each of `tables` is confirmed under its lock.
struct WritePlan {
  struct Target {
    TablePtr table;
    storage::RowKey row;
    Item key;
  };

  CachedTables tables;
  // One for each write, unless the request is refused.
  std::vector<Target> targets;
  std::exception_ptr refusal;
};

// The item's row key. Throws AWS's error if the table cannot take the item.
Bytes checked_row_key(const TableSpec& table, const Put& put,
                      WriteRequest::Kind kind = WriteRequest::Kind::Single);

WritePlan plan_write(Context& context, const WriteRequest& request);

}  // namespace freshet::engine
