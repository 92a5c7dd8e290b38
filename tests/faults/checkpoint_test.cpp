// The copying of SQLite's log, with its syncs held up or failed.

#include <chrono>
#include <filesystem>
#include <semaphore>
#include <thread>

#include <doctest/doctest.h>
#include <sys/wait.h>
#include <unistd.h>

#include "faults/injection.hpp"
#include "fixture/database.hpp"

namespace freshet::faults {
namespace {

// Each takes about 25 pages, so this many make the log just long enough to be copied.
constexpr int rows_in_a_long_log = 170;

const std::thread::id writing_thread = std::this_thread::get_id();

storage::RowKey numbered_row(int number) {
  return {storage::Space::Items, "t", std::to_string(number)};
}

Bytes value_of_row(int number) { return Bytes(100'000, 'v') + std::to_string(number); }

void write_rows(storage::Store& store, int first, int end) {
  for (int number = first; number < end; ++number) {
    store.begin({}, {}).transaction->commit({{numbered_row(number), value_of_row(number)}},
                                            storage::Sync::Normal);
  }
}

void check_rows(const fixture::Database& database, int count) {
  const auto store = database.open();
  for (int number = 0; number < count; ++number) {
    const auto values = store->read({.keys = {numbered_row(number)}}).values;
    REQUIRE((values.at(0) == value_of_row(number)));
  }
}

TEST_CASE("writes go on while the log is being copied, and the log is then reset") {
  static std::binary_semaphore is_syncing(0);
  static std::binary_semaphore may_sync(0);
  install();
  const fixture::Database database(fixture::Backend::SqliteFile);
  auto store = database.open();
  watch_database_syncs([] {
    if (std::this_thread::get_id() == writing_thread) return true;
    watch_database_syncs(nullptr);
    is_syncing.release();
    may_sync.acquire();
    return true;
  });

  write_rows(*store, 0, rows_in_a_long_log);
  REQUIRE(is_syncing.try_acquire_for(std::chrono::minutes(1)));
  write_rows(*store, rows_in_a_long_log, rows_in_a_long_log + 50);
  may_sync.release();
  write_rows(*store, rows_in_a_long_log + 50, 1000);

  CHECK(std::filesystem::file_size(database.location() + "-wal") < 40'000'000);
  store.reset();
  check_rows(database, 1000);
}

TEST_CASE("a failed sync of copied pages ends the server, and its log still has them") {
  static bool fails_for_writer = false;
  SUBCASE("on the thread that copies most of them") { fails_for_writer = false; }
  SUBCASE("on the writer's, which copies the last") { fails_for_writer = true; }
  install();
  const fixture::Database database(fixture::Backend::SqliteFile);
  database.open().reset();
  const std::string last_synced = database.location() + ".synced";
  std::filesystem::copy_file(database.location(), last_synced);

  const pid_t server = fork();
  if (server == 0) {
    const auto store = database.open();
    watch_database_syncs(
        [] { return (std::this_thread::get_id() == writing_thread) != fails_for_writer; });
    write_rows(*store, 0, 1000);
    _exit(EXIT_SUCCESS);
  }
  int status = 0;
  REQUIRE(waitpid(server, &status, 0) == server);
  REQUIRE(WIFEXITED(status));
  CHECK(WEXITSTATUS(status) == EXIT_FAILURE);
  // At worst, the system has dropped every page that was copied.
  std::filesystem::rename(last_synced, database.location());
  check_rows(database, rows_in_a_long_log - 20);
}

}  // namespace
}  // namespace freshet::faults
