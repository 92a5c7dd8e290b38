#include "sqlite/row_cache.hpp"

#include <boost/container_hash/hash.hpp>
#include <boost/multi_index/hashed_index.hpp>
#include <boost/multi_index/key.hpp>
#include <boost/multi_index/sequenced_index.hpp>
#include <boost/multi_index_container.hpp>

namespace freshet::sqlite {

using storage::Mutation;
using storage::RowKey;

// A map with a budget of bytes. When it is full, it evicts the rows that were used longest ago.
class RowCache::Rows {
 public:
  explicit Rows(std::size_t max_bytes) : max_bytes_(max_bytes) {}

  // Marks the row as just used. Returns null if it is not cached.
  const std::optional<Bytes>* find(const RowKey& row) {
    const auto found = by_key().find(row);
    if (found == by_key().end()) return nullptr;
    by_age_.relocate(by_age_.end(), by_age_.project<0>(found));
    return &found->value;
  }

  void add(const RowKey& row, const std::optional<Bytes>& value) {
    // A few large rows must not displace all the small ones.
    const bool is_large = value && value->size() > max_bytes_ / 256;
    if (is_large || find(row) != nullptr) return;
    bytes_ += cost_of(*by_age_.push_back({row, value}).first);
    for (; bytes_ > max_bytes_; by_age_.pop_front()) bytes_ -= cost_of(by_age_.front());
  }

  // Returns whether the row was cached.
  bool remove(const RowKey& row) {
    const auto found = by_key().find(row);
    if (found == by_key().end()) return false;
    bytes_ -= cost_of(*found);
    by_key().erase(found);
    return true;
  }

  void clear() {
    by_age_.clear();
    bytes_ = 0;
  }

 private:
  struct Hash {
    std::size_t operator()(const RowKey& row) const {
      std::size_t hash = index_of(row.space);
      boost::hash_combine(hash, std::hash<std::string>()(row.scope));
      boost::hash_combine(hash, std::hash<Bytes>()(row.key));
      return hash;
    }
  };
  using Container = boost::multi_index_container<
      Mutation, boost::multi_index::indexed_by<boost::multi_index::sequenced<>,
                                               boost::multi_index::hashed_unique<
                                                   boost::multi_index::key<&Mutation::row>, Hash>>>;

  static std::size_t cost_of(const Mutation& entry) {
    constexpr std::size_t links_and_padding = 96;
    return sizeof(entry) + links_and_padding + entry.row.scope.size() + entry.row.key.size() +
           (entry.value ? entry.value->size() : 0);
  }

  Container::nth_index<1>::type& by_key() { return by_age_.get<1>(); }

  const std::size_t max_bytes_;
  std::size_t bytes_ = 0;
  Container by_age_;
};

RowCache::RowCache(std::size_t max_bytes) : rows_(std::make_unique<Rows>(max_bytes)) {}

RowCache::~RowCache() = default;

storage::Snapshot RowCache::read(const storage::Read& read,
                                 const std::function<storage::Snapshot()>& source) {
  if (read.scan || read.max_value_bytes) return source();

  std::vector<std::optional<Bytes>> values;
  values.reserve(read.keys.size());
  std::uint64_t epoch = 0;
  {
    const Lock lock(mutex_);
    epoch = epoch_;
    for (const RowKey& row : read.keys) {
      const std::optional<Bytes>* cached = rows_->find(row);
      if (cached == nullptr) break;
      values.push_back(*cached);
    }
  }
  if (values.size() == read.keys.size()) {
    return {.values = std::move(values), .clock = wall_clock_now()};
  }

  storage::Snapshot snapshot = source();
  const Lock lock(mutex_);
  // If a commit overlapped the fetch, these values may be stale already, so they are not kept.
  if (epoch % 2 == 0 && epoch == epoch_) {
    for (std::size_t i = 0; i < read.keys.size(); ++i) rows_->add(read.keys[i], snapshot.values[i]);
  }
  return snapshot;
}

void RowCache::commit(const storage::Batch& batch, const std::function<void()>& store) {
  // The old rows must go first. A scan can see the new ones before `store` returns, and no read
  // that follows it may then give the old.
  const Mutations withdrawn = begin_commit(batch);
  try {
    store();
  } catch (...) {
    end_commit({});
    throw;
  }
  end_commit(withdrawn);
}

RowCache::Mutations RowCache::begin_commit(const storage::Batch& batch) {
  Mutations withdrawn;
  withdrawn.reserve(batch.size());
  const Lock lock(mutex_);
  ++epoch_;
  for (const Mutation& mutation : batch) {
    if (rows_->remove(mutation.row)) withdrawn.push_back(&mutation);
  }
  return withdrawn;
}

void RowCache::end_commit(const Mutations& to_cache) {
  const Lock lock(mutex_);
  ++epoch_;
  try {
    for (const Mutation* mutation : to_cache) rows_->add(mutation->row, mutation->value);
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch)
    // The commit has happened, and a row that is not cached is read from its source.
  }
}

void RowCache::clear() {
  const Lock lock(mutex_);
  // This counts as a whole commit, so that a read in progress keeps nothing.
  epoch_ += 2;
  rows_->clear();
}

}  // namespace freshet::sqlite
