#include "sqlite/checkpointer.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <sqlite3.h>

#include "base/log.hpp"

namespace freshet::sqlite {
namespace {

// A longer log would save some writes, but SQLite indexes it in blocks of 4,096 pages and searches
// each block, so every read would slow down.
constexpr int checkpoint_pages = 4000;
constexpr int pages_in_a_megabyte = 256;
constexpr int alarming_pages = 32 * pages_in_a_megabyte;

}  // namespace

Checkpointer::Checkpointer(Connection& writer) {
  const auto hook = [](void* self, sqlite3* database, const char* /*name*/, int log_pages) {
    static_cast<Checkpointer*>(self)->after_commit(database, log_pages);
    return SQLITE_OK;
  };
  sqlite3_wal_hook(writer.handle(), hook, this);
}

void Checkpointer::after_commit(sqlite3* database, int log_pages) noexcept {
  const int earlier_pages = std::min(std::exchange(last_log_pages_, log_pages), log_pages);
  if (log_pages < checkpoint_pages) {
    warned_of_pages_ = 0;
    return;
  }
  int copied = 0;
  sqlite3_wal_checkpoint_v2(database, "main", SQLITE_CHECKPOINT_PASSIVE, nullptr, &copied);

  // One of our own reads may overlap this commit, so only the pages of earlier ones count.
  const int stuck = earlier_pages - std::max(copied, 0);
  if (stuck < std::max(alarming_pages, 2 * warned_of_pages_)) return;
  warned_of_pages_ = stuck;
  try {
    log::warning(fmt::format(
        "The write-ahead log (WAL) has grown to {} MB and cannot be reset. Another program may be "
        "holding a read transaction open on the database",
        log_pages / pages_in_a_megabyte));
  } catch (const std::bad_alloc&) {
    warned_of_pages_ = 0;
  }
}

}  // namespace freshet::sqlite
