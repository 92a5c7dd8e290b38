#include "engine/txn/hot_tier.hpp"

#include <algorithm>

namespace freshet::engine {
namespace {

std::size_t footprint(const StoredRecord& record) { return sizeof record + record.value.size(); }

}  // namespace

void HotTier::add(const TableId& table, std::int64_t version, std::size_t budget_bytes,
                  std::vector<Arrival> arrivals) {
  const Lock lock(mutex_);
  Held& held = tables_[table];
  held.version = version;
  try {
    for (Arrival& arrival : arrivals) append(held, std::move(arrival));
  } catch (const std::bad_alloc&) {
    // The records are committed, so readers can do without this copy.
    bytes_ -= held.bytes;
    tables_.erase(table);
    return;
  }
  while (held.bytes > budget_bytes) evict_oldest(held);
  while (bytes_ > cap_bytes_) {
    const auto size = [](const auto& entry) { return entry.second.bytes; };
    evict_oldest(std::ranges::max_element(tables_, {}, size)->second);
  }
  std::erase_if(tables_, [](const auto& entry) { return entry.second.runs.empty(); });
}

void HotTier::append(Held& held, Arrival arrival) {
  Run& run = held.runs[arrival.shard];
  if (run.records.empty() || run.records.back().position != arrival.previous) {
    // There is a gap, so the run starts again. Either another server wrote in between, or two
    // commits of this one arrived out of order.
    while (!run.records.empty()) pop_front(held, run);
    run.after = arrival.previous;
  }
  const std::size_t bytes = footprint(run.records.emplace_back(std::move(arrival.record)));
  held.bytes += bytes;
  bytes_ += bytes;
}

void HotTier::pop_front(Held& held, Run& run) {
  held.bytes -= footprint(run.records.front());
  bytes_ -= footprint(run.records.front());
  run.after = run.records.front().position;
  run.records.pop_front();
}

void HotTier::evict_oldest(Held& held) {
  const auto oldest = std::ranges::min_element(
      held.runs, {}, [](const auto& entry) { return entry.second.records.front().position; });
  pop_front(held, oldest->second);
  if (oldest->second.records.empty()) held.runs.erase(oldest);
}

std::vector<StoredRecord> HotTier::read(const TableId& table, ShardNumber shard, Position after,
                                        std::size_t max_records, std::size_t max_bytes) const {
  const Lock lock(mutex_);
  const auto held = tables_.find(table);
  if (held == tables_.end()) return {};
  const auto run = held->second.runs.find(shard);
  if (run == held->second.runs.end() || after < run->second.after) return {};

  const std::deque<StoredRecord>& records = run->second.records;
  std::vector<StoredRecord> page;
  std::size_t bytes = 0;
  for (auto next = std::ranges::upper_bound(records, after, {}, &StoredRecord::position);
       next != records.end() && page.size() < max_records && bytes < max_bytes; ++next) {
    page.push_back(*next);
    bytes += next->value.size();
  }
  return page;
}

void HotTier::drop_unless(const TableId& table, std::optional<std::int64_t> version) {
  const Lock lock(mutex_);
  const auto held = tables_.find(table);
  if (held == tables_.end() || held->second.version == version) return;
  bytes_ -= held->second.bytes;
  tables_.erase(held);
}

std::vector<TableId> HotTier::tables() const {
  const Lock lock(mutex_);
  std::vector<TableId> ids;
  ids.reserve(tables_.size());
  for (const auto& [id, held] : tables_) ids.push_back(id);
  return ids;
}

std::size_t HotTier::bytes() const {
  const Lock lock(mutex_);
  return bytes_;
}

}  // namespace freshet::engine
