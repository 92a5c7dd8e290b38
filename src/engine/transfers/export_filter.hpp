#pragma once

#include <optional>
#include <string>

#include "engine/format/catalog_rows.hpp"
#include "engine/read/reader.hpp"
#include "storage/key_range.hpp"

namespace freshet::engine {

// An export's FilterSpecification, which works as the expressions of a Query or a Scan do.
class ExportFilter {
 public:
  // Without the JSON, all of every item passes. Throws ValidationException for a bad expression.
  explicit ExportFilter(const std::optional<std::string>& json);

  // The row keys that can pass. Throws ValidationException if the expressions do not suit the
  // table.
  storage::KeyRange keys_in(const Table& table) const;

  bool passes(const StoredItem& item) const;
  StoredItem projected(StoredItem item) const;

 private:
  PageRequest request_;
};

}  // namespace freshet::engine
