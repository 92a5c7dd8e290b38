#pragma once

#include <map>

#include "engine/schema/table_request.hpp"

namespace freshet::engine {

struct RestoreOverrides {
  // Only the billing mode, the capacity and the encryption are used.
  TableSettings settings;
  // The indexes to keep. All are kept of a kind that has no list.
  std::map<IndexKind, std::vector<IndexRequest>> indexes;
};

// The spec of a table that is restored from one with the spec `source`. Throws AWS's errors.
TableSpec restored_spec(const TableSpec& source, const RestoreOverrides& overrides);

}  // namespace freshet::engine
