#include "sqlite/checkpointer.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

#include <fmt/format.h>
#include <sqlite3.h>

#include "base/log.hpp"

namespace freshet::sqlite {
namespace {

// A longer log would save some writes, but SQLite indexes it in blocks of 4,096 pages and searches
// each block, so every read would slow down.
constexpr int checkpoint_pages = 4000;
// Past this the writer waits for the thread, or it could outrun the disk.
constexpr int overdue_pages = 8000;
// Each pass copies what was written during the one before, and so is shorter.
constexpr int max_passes = 4;
constexpr int few_pages = 100;
constexpr int pages_in_a_megabyte = 256;
constexpr int alarming_pages = 32 * pages_in_a_megabyte;

// After a failed sync the system may have dropped pages that SQLite counts as copied. It forgets
// that count once no program has the database open.
[[noreturn]] void stop_for_failed_sync() {
  log::error(
      "Cannot sync the database's file, so the server stops while its log has every write. Close "
      "any other program that has the database open before you start it again");
  std::_Exit(EXIT_FAILURE);
}

// Returns how many of the log's pages the database now has.
int copy_log(sqlite3* database) {
  int copied = 0;
  sqlite3_wal_checkpoint_v2(database, "main", SQLITE_CHECKPOINT_PASSIVE, nullptr, &copied);
  if (sqlite3_extended_errcode(database) == SQLITE_IOERR_FSYNC) stop_for_failed_sync();
  return std::max(copied, 0);
}

// SQLite syncs only a checkpoint that reaches the log's end, which would leave it all to the
// writer.
int copy_and_sync(const Connection& connection) {
  const int copied = copy_log(connection.handle());
  if (!connection.sync_database()) stop_for_failed_sync();
  return copied;
}

}  // namespace

Checkpointer::Checkpointer(std::string path, Connection& writer)
    : path_(std::move(path)), thread_([this] { run(); }) {
  const auto hook = [](void* self, sqlite3* database, const char* /*name*/, int log_pages) {
    static_cast<Checkpointer*>(self)->after_commit(database, log_pages);
    return SQLITE_OK;
  };
  sqlite3_wal_hook(writer.handle(), hook, this);
}

Checkpointer::~Checkpointer() {
  {
    const Lock lock(mutex_);
    is_stopping_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void Checkpointer::after_commit(sqlite3* database, int log_pages) noexcept {
  const int earlier_pages = std::min(std::exchange(last_log_pages_, log_pages), log_pages);
  if (log_pages < checkpoint_pages) {
    warned_of_pages_ = 0;
    passes_ = 0;
  } else if (is_nearly_copied(log_pages)) {
    // One of our own reads may overlap this commit, so only the pages of earlier ones count.
    warn_if_stuck(earlier_pages - copy_log(database), log_pages);
  }
}

// A pass starts only while some pages are uncopied, which keeps the writer from resetting the log
// under it. Before SQLite 3.51.3, that race could lose commits.
bool Checkpointer::is_nearly_copied(int log_pages) {
  Lock lock(mutex_);
  while (is_copying_ && log_pages >= overdue_pages) lock.wait(changed_);
  if (is_copying_) return false;
  const int pages_left = passes_ == 0 ? log_pages : log_pages - copied_pages_;
  if (pages_left <= few_pages || passes_ == max_passes || log_pages >= overdue_pages) return true;
  ++passes_;
  is_copying_ = true;
  changed_.notify_all();
  return false;
}

void Checkpointer::warn_if_stuck(int stuck_pages, int log_pages) noexcept try {
  if (stuck_pages < std::max(alarming_pages, 2 * warned_of_pages_)) return;
  warned_of_pages_ = stuck_pages;
  log::warning(fmt::format(
      "The write-ahead log (WAL) has grown to {} MB and cannot be reset. Another program may be "
      "holding a read transaction open on the database, or the disk may be full",
      log_pages / pages_in_a_megabyte));
} catch (const std::bad_alloc&) {
  warned_of_pages_ = 0;
}

bool Checkpointer::wait_for_pass() {
  Lock lock(mutex_);
  while (!is_copying_ && !is_stopping_) lock.wait(changed_);
  return !is_stopping_;
}

void Checkpointer::run() {
  std::optional<Connection> connection;
  while (wait_for_pass()) {
    int copied = 0;
    try {
      if (!connection) {
        // Reading the schema is what makes a connection open the log.
        connection.emplace(path_).execute(
            "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; SELECT 1 FROM sqlite_schema");
      }
      copied = copy_and_sync(*connection);
    } catch (const std::exception&) {
      // Nothing has been copied, and the writer will do it all.
      connection.reset();
    }
    const Lock lock(mutex_);
    copied_pages_ = copied;
    is_copying_ = false;
    changed_.notify_all();
  }
}

}  // namespace freshet::sqlite
