#pragma once

#include "sqlite/connection.hpp"

namespace freshet::sqlite {

// Copies the write-ahead log into the database when a commit has made it long, as SQLite would by
// itself. It also warns when a reader keeps that from working, since the log then grows without
// end.
class Checkpointer {
 public:
  // Acts within the commits of `writer`, which must not commit once this is destroyed.
  explicit Checkpointer(Connection& writer);
  Checkpointer(const Checkpointer&) = delete;

 private:
  void after_commit(sqlite3* database, int log_pages) noexcept;

  int last_log_pages_ = 0;
  // The pages that could not be copied when the last warning was given. Zero if they since have.
  int warned_of_pages_ = 0;
};

}  // namespace freshet::sqlite
