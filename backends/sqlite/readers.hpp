#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <utility>

#include "sqlite/session.hpp"
#include "storage/pool.hpp"

namespace freshet::sqlite {

// The connections that read a file while its one writer writes, as the write-ahead log allows.
// Safe to share between threads.
//
// Starting a read transaction takes file locks, which cost more than the read of an item. So a
// reader keeps its transaction for the next read, until a commit makes it stale. That earns its
// place on the benchmark's row "GetItem over 100,000 items".
class Readers {
 public:
  explicit Readers(std::string path) : path_(std::move(path)) {}

  // Fetches `request` as of one moment, which follows every commit whose CommitNotice has ended.
  storage::Snapshot read(const storage::Read& request);
  // Ends the transactions that readers have kept, but for those in use just now.
  void end_idle_transactions();

  // Tells the readers that a commit is under way, for as long as it exists. There may be one at a
  // time. With `holds_reads`, no read returns meanwhile, so none can reveal a commit that has yet
  // to be synced.
  class CommitNotice {
   public:
    CommitNotice(Readers& readers, bool holds_reads);
    CommitNotice(const CommitNotice&) = delete;
    ~CommitNotice();

   private:
    Readers& readers_;
  };

 private:
  struct Reader {
    explicit Reader(const std::string& path);

    Session session;
    // The value of `epoch_` when its open transaction began.
    std::uint64_t epoch = 0;
  };

  std::string path_;
  storage::Pool<Reader> pool_;
  // Rises as each commit begins and as it ends, so it is odd while one is under way.
  std::atomic<std::uint64_t> epoch_ = 0;
  // Equal to `epoch_` while a commit holds reads back, and otherwise zero.
  std::atomic<std::uint64_t> held_epoch_ = 0;
};

}  // namespace freshet::sqlite
