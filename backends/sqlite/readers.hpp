#pragma once

#include <atomic>

#include "sqlite/session.hpp"
#include "storage/pool.hpp"

namespace freshet::sqlite {

// The connections that read a file while its one writer writes, as the write-ahead log allows.
//
// Starting a read transaction takes file locks, which cost more than the read of an item. So a
// reader keeps its transaction until it has notice of a commit, or is told to end it.
class Readers {
 public:
  explicit Readers(std::string path) : path_(std::move(path)) {}

  storage::Snapshot read(const storage::Read&);
  void end_idle_transactions();

  // The writer holds one of these around each commit. If it `holds_reads`, no read ends before it
  // does.
  class CommitNotice {
   public:
    CommitNotice(Readers&, bool holds_reads);
    CommitNotice(const CommitNotice&) = delete;
    ~CommitNotice();

   private:
    Readers& readers_;
  };

 private:
  struct Reader {
    explicit Reader(const std::string& path);

    Session session;
    // When its open transaction began.
    std::uint64_t epoch = 0;
  };

  std::string path_;
  storage::Pool<Reader> pool_;
  // Odd while a commit is under way, when a transaction may see either side of it.
  std::atomic<std::uint64_t> epoch_ = 0;
  // That of a commit which holds reads, while it is under way; otherwise zero.
  std::atomic<std::uint64_t> held_epoch_ = 0;
};

}  // namespace freshet::sqlite
