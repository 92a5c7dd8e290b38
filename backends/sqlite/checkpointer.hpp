#pragma once

#include <condition_variable>
#include <string>
#include <thread>

#include "base/mutex.hpp"
#include "sqlite/connection.hpp"

namespace freshet::sqlite {

// Copies the write-ahead log into the database when a commit has made it long. A thread of its own
// does most of that while writes go on. The log can only start again once all of it is copied, so
// the writer copies the last few pages itself. It also warns when a reader keeps that from
// working, since the log then grows without end.
class Checkpointer {
 public:
  // Acts within the commits of `writer`, which must not commit once this is destroyed.
  Checkpointer(std::string path, Connection& writer);
  Checkpointer(const Checkpointer&) = delete;
  ~Checkpointer();

 private:
  void after_commit(sqlite3* database, int log_pages) noexcept;
  // Keeps the thread at work, and returns true once the rest is for the writer to copy.
  bool is_nearly_copied(int log_pages);
  void warn_if_stuck(int stuck_pages, int log_pages) noexcept;
  void run();
  bool wait_for_pass();

  const std::string path_;
  int last_log_pages_ = 0;
  // The pages that could not be copied when the last warning was given. Zero if they since have.
  int warned_of_pages_ = 0;
  // How many passes over the log the thread has been asked for, since the log was last short.
  int passes_ = 0;

  Mutex mutex_;
  std::condition_variable changed_;
  bool is_copying_ GUARDED_BY(mutex_) = false;
  bool is_stopping_ GUARDED_BY(mutex_) = false;
  // How many of the log's pages the database had after the last pass.
  int copied_pages_ GUARDED_BY(mutex_) = 0;
  std::thread thread_;
};

}  // namespace freshet::sqlite
