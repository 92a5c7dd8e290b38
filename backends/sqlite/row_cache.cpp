#include "sqlite/row_cache.hpp"

#include <boost/container_hash/hash.hpp>
#include <boost/multi_index/hashed_index.hpp>
#include <boost/multi_index/key.hpp>
#include <boost/multi_index/sequenced_index.hpp>
#include <boost/multi_index_container.hpp>

namespace freshet::sqlite {

using storage::Mutation;
using storage::RowKey;

// Within a budget of bytes, from which the rows that were used longest ago fall out.
class RowCache::Rows {
 public:
  explicit Rows(std::size_t max_bytes) : max_bytes_(max_bytes) {}

  // Null if the row is not here.
  const std::optional<Bytes>* find(const RowKey& row) {
    const auto found = by_key().find(row);
    if (found == by_key().end()) return nullptr;
    by_age_.relocate(by_age_.end(), by_age_.project<0>(found));
    return &found->value;
  }

  void add(RowKey row, const std::optional<Bytes>& value) {
    // A few large rows must not displace all the small ones.
    if (value && value->size() > max_bytes_ / 256) return;
    const auto [added, is_new] = by_age_.push_back({std::move(row), value});
    if (is_new) bytes_ += cost_of(*added);
    for (; bytes_ > max_bytes_; by_age_.pop_front()) bytes_ -= cost_of(by_age_.front());
  }

  // Returns whether it was here.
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

storage::Snapshot RowCache::read(const storage::Read& read, const Source& source) {
  std::vector<std::optional<Bytes>> values(read.keys.size());
  std::vector<std::size_t> missing;
  std::unique_lock lock(mutex_);
  const std::uint64_t epoch = epoch_;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (const auto* cached = rows_->find(read.keys[i])) {
      values[i] = *cached;
    } else {
      missing.push_back(i);
    }
  }
  lock.unlock();
  if (missing.empty() && !read.scan)
    return {.values = std::move(values), .clock = wall_clock_now()};
  // The source may see either side of a commit that is under way.
  if (epoch % 2 != 0) return source(read);

  storage::Read rest{.scan = read.scan};
  for (const std::size_t i : missing) rest.keys.push_back(read.keys[i]);
  storage::Snapshot snapshot = source(rest);

  lock.lock();
  if (epoch != epoch_) {
    // The two parts may date from different sides of a commit.
    lock.unlock();
    return source(read);
  }
  for (std::size_t i = 0; i < missing.size(); ++i) {
    rows_->add(std::move(rest.keys[i]), snapshot.values[i]);
    values[missing[i]] = std::move(snapshot.values[i]);
  }
  snapshot.values = std::move(values);
  return snapshot;
}

void RowCache::commit(const storage::Batch& batch, const std::function<void()>& store) {
  // A scan can see the new rows before `store` returns, and no later read may then give old ones.
  std::vector<const Mutation*> withdrawn;
  withdrawn.reserve(batch.size());
  std::unique_lock lock(mutex_);
  ++epoch_;
  for (const Mutation& mutation : batch) {
    if (rows_->remove(mutation.row)) withdrawn.push_back(&mutation);
  }
  lock.unlock();

  try {
    store();
  } catch (...) {
    lock.lock();
    ++epoch_;
    throw;
  }
  lock.lock();
  ++epoch_;
  for (const Mutation* mutation : withdrawn) rows_->add(mutation->row, mutation->value);
}

void RowCache::clear() {
  const std::lock_guard lock(mutex_);
  epoch_ += 2;
  rows_->clear();
}

}  // namespace freshet::sqlite
