#pragma once

#include <map>
#include <memory>
#include <tuple>

#include "base/mutex.hpp"
#include "engine/format/catalog_rows.hpp"

namespace freshet::engine {

using TablePtr = std::shared_ptr<const Table>;

// Table definitions by name. An entry may be stale, so each use must be checked against the version
// in the table's head. Safe to share between threads.
//
// It earns its place on the benchmark's row "GetItem, 32 connections".
class TableCache {
 public:
  // Null if the name is not in the cache.
  TablePtr find(const Namespace& owner, const TableName& name) const;
  void remember(const TablePtr& table);
  void forget(const TableArn& arn);

 private:
  // A full cache is emptied. That is rare, since only tables that other servers delete can pile up.
  static constexpr std::size_t max_tables = 10'000;

  mutable Mutex mutex_;
  std::map<std::tuple<TableName, Namespace>, TablePtr, std::less<>> tables_ GUARDED_BY(mutex_);
};

}  // namespace freshet::engine
