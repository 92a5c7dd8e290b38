#pragma once

#include <exception>
#include <vector>

#include "engine/txn/lookup.hpp"
#include "engine/write/write_request.hpp"

namespace freshet::engine {

// What a request would touch, going by guessed tables. Nothing in it holds, its refusal included,
// until each of `tables` has been confirmed under its lock.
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

WritePlan plan_write(Context&, const WriteRequest&);

}  // namespace freshet::engine
