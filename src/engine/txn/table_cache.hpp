#pragma once

#include <map>
#include <memory>
#include <tuple>

#include "base/mutex.hpp"
#include "engine/format/catalog_rows.hpp"

namespace freshet::engine {

using TablePtr = std::shared_ptr<const Table>;

// CachedTables at which table has a name. Each use must be confirmed against the head's version.
class TableCache {
 public:
  // Null if there is no cached.
  TablePtr find(const Namespace&, const TableName&) const;
  void remember(const TablePtr&);
  void forget(const TableArn&);

 private:
  // Only names that other servers delete can pile up, so starting afresh is rare enough.
  static constexpr std::size_t max_tables = 10'000;

  mutable Mutex mutex_;
  std::map<std::tuple<TableName, Namespace>, TablePtr, std::less<>> tables_ GUARDED_BY(mutex_);
};

}  // namespace freshet::engine
