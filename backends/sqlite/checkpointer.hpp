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
  enum class Stage { Idle, Copying, NearlyCopied, Stopping };

  void after_commit(sqlite3* database, int log_pages) noexcept;
  // Sets the thread to work if it has yet to, and waits for it only if the log is far too long.
  bool is_nearly_copied(int log_pages);
  void warn_if_stuck(int stuck_pages, int log_pages) noexcept;
  void run();

  const std::string path_;
  int last_log_pages_ = 0;
  // The pages that could not be copied when the last warning was given. Zero if they since have.
  int warned_of_pages_ = 0;

  Mutex mutex_;
  std::condition_variable changed_;
  Stage stage_ GUARDED_BY(mutex_) = Stage::Idle;
  std::thread thread_;
};

}  // namespace freshet::sqlite
