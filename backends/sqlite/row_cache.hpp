#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "storage/store.hpp"

namespace freshet::sqlite {

// The rows that were last read by key, absent ones too. It is exact, not a guess, provided that
// every commit goes through it. Safe to share between threads.
class RowCache {
 public:
  explicit RowCache(std::size_t max_bytes);
  ~RowCache();

  // Unless the cache has all that is asked for, `source` answers the whole read. It must see every
  // commit that has returned.
  storage::Snapshot read(const storage::Read&, const std::function<storage::Snapshot()>& source);

  // One thread at a time may make these two calls.
  // Has `store` commit the batch. Meanwhile, and after a failure, its rows come from the source.
  void commit(const storage::Batch&, const std::function<void()>& store);
  void clear();

 private:
  class Rows;

  std::mutex mutex_;
  std::unique_ptr<Rows> rows_;
  // Rises as a commit begins and as it ends, so it is odd while one is under way.
  std::uint64_t epoch_ = 0;
};

}  // namespace freshet::sqlite
