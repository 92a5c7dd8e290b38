#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "base/mutex.hpp"
#include "storage/store.hpp"

namespace freshet::sqlite {

// Remembers the rows that were last read by key, and the keys that had no row. It is never stale,
// provided that every commit goes through it. Safe to share between threads, except that calls to
// commit() and clear() must not overlap.
//
// It earns its place on the benchmark's row "GetItem, 32 connections".
class RowCache {
 public:
  explicit RowCache(std::size_t max_bytes);
  ~RowCache();

  // Answers `read` from the cache if it has every key and asks for them alone and whole. Otherwise
  // `source()` answers all of it, and must see every commit that has returned.
  storage::Snapshot read(const storage::Read& read,
                         const std::function<storage::Snapshot()>& source);

  // Calls `store()`, which must commit `batch`. Until it returns, and after it has thrown, reads of
  // the batch's rows go to their source.
  void commit(const storage::Batch& batch, const std::function<void()>& store);

  // Forgets every row, and keeps out those that reads in progress have fetched.
  void clear();

 private:
  class Rows;
  using Mutations = std::vector<const storage::Mutation*>;

  // Removes the batch's rows, and returns the mutations of those that were cached.
  Mutations begin_commit(const storage::Batch& batch);
  void end_commit(const Mutations& to_cache);

  Mutex mutex_;
  std::unique_ptr<Rows> rows_ GUARDED_BY(mutex_);
  // Rises as each commit begins and as it ends, so it is odd while one is under way.
  std::uint64_t epoch_ GUARDED_BY(mutex_) = 0;
};

}  // namespace freshet::sqlite
