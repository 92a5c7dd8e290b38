#include "engine/txn/table_cache.hpp"

namespace freshet::engine {

TablePtr TableCache::find(const Namespace& owner, const TableName& name) const {
  const Lock lock(mutex_);
  const auto found = tables_.find(std::tie(name, owner));
  return found == tables_.end() ? nullptr : found->second;
}

void TableCache::remember(const TablePtr& table) {
  const Lock lock(mutex_);
  if (tables_.size() == max_tables) tables_.clear();
  tables_[{table->arn.table, table->arn.owner}] = table;
}

void TableCache::forget(const TableArn& arn) {
  const Lock lock(mutex_);
  tables_.erase({arn.table, arn.owner});
}

}  // namespace freshet::engine
