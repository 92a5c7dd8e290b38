#pragma once

#include "sqlite/connection.hpp"
#include "storage/store.hpp"

namespace freshet::sqlite {

// Tells when a database in memory must stop growing. If it took the last of the process's memory,
// even a read or a delete would fail. For one thread at a time.
class Headroom {
 public:
  void note_commit(const storage::Batch& batch);
  // Whether the database may grow: it has free pages, or far more memory could be had.
  bool has_room(Connection& database);

 private:
  // Asking is slow, so a yes stands until this many more bytes have been stored.
  std::size_t bytes_until_next_look_ = 0;
};

}  // namespace freshet::sqlite
