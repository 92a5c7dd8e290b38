#include "sqlite/checkpointer.hpp"

#include <algorithm>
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
constexpr int pages_in_a_megabyte = 256;
constexpr int alarming_pages = 32 * pages_in_a_megabyte;

// Returns how many of the log's pages the database now has.
int copy_log(sqlite3* database) {
  int copied = 0;
  sqlite3_wal_checkpoint_v2(database, "main", SQLITE_CHECKPOINT_PASSIVE, nullptr, &copied);
  return std::max(copied, 0);
}

// Each pass copies what was written during the one before, and so is shorter.
void copy_most_of_log(Connection& connection) {
  constexpr int max_passes = 4;
  constexpr int few_pages = 100;
  for (int pass = 0, copied = 0; pass < max_passes; ++pass) {
    const int before = std::exchange(copied, copy_log(connection.handle()));
    // SQLite syncs only a checkpoint that reaches the log's end, which would be the writer's.
    connection.sync_database();
    if (copied - before < few_pages) return;
  }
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
    stage_ = Stage::Stopping;
  }
  changed_.notify_all();
  thread_.join();
}

void Checkpointer::after_commit(sqlite3* database, int log_pages) noexcept {
  const int earlier_pages = std::min(std::exchange(last_log_pages_, log_pages), log_pages);
  if (log_pages < checkpoint_pages) {
    warned_of_pages_ = 0;
    const Lock lock(mutex_);
    // The thread has copied all of the log by itself.
    if (stage_ == Stage::NearlyCopied) stage_ = Stage::Idle;
  } else if (is_nearly_copied(log_pages)) {
    // One of our own reads may overlap this commit, so only the pages of earlier ones count.
    warn_if_stuck(earlier_pages - copy_log(database), log_pages);
  }
}

bool Checkpointer::is_nearly_copied(int log_pages) {
  Lock lock(mutex_);
  if (stage_ == Stage::Idle) {
    stage_ = Stage::Copying;
    changed_.notify_all();
  }
  while (stage_ == Stage::Copying && log_pages >= overdue_pages) lock.wait(changed_);
  return stage_ == Stage::NearlyCopied;
}

void Checkpointer::warn_if_stuck(int stuck_pages, int log_pages) noexcept try {
  if (stuck_pages < std::max(alarming_pages, 2 * warned_of_pages_)) return;
  warned_of_pages_ = stuck_pages;
  log::warning(fmt::format(
      "The write-ahead log (WAL) has grown to {} MB and cannot be reset. Another program may be "
      "holding a read transaction open on the database",
      log_pages / pages_in_a_megabyte));
} catch (const std::bad_alloc&) {
  warned_of_pages_ = 0;
}

void Checkpointer::run() {
  std::optional<Connection> connection;
  for (;;) {
    {
      Lock lock(mutex_);
      while (stage_ != Stage::Copying && stage_ != Stage::Stopping) lock.wait(changed_);
      if (stage_ == Stage::Stopping) return;
    }
    try {
      if (!connection) {
        // Reading the schema is what makes a connection open the log.
        connection.emplace(path_).execute(
            "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; SELECT 1 FROM sqlite_schema");
      }
      copy_most_of_log(*connection);
    } catch (const std::exception&) {
      // The writer copies whatever is left, so a failure here costs only time.
      connection.reset();
    }
    const Lock lock(mutex_);
    if (stage_ == Stage::Copying) stage_ = Stage::NearlyCopied;
    changed_.notify_all();
  }
}

}  // namespace freshet::sqlite
