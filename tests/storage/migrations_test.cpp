#include "storage/migrations.hpp"

#include <future>
#include <sstream>

#include <doctest/doctest.h>

#include "fixture/database.hpp"

using namespace freshet;
using doctest::Contains;
using fixture::Backend;
using fixture::Database;
using Strings = std::vector<std::string>;

namespace {

std::vector<EmbeddedFile> released_and(std::initializer_list<EmbeddedFile> more) {
  std::vector<EmbeddedFile> files(storage::migration_files().begin(),
                                  storage::migration_files().end());
  files.insert(files.end(), more);
  return files;
}

std::string contents_of(const std::string& path) {
  return (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
}

bool has_its_locks(const Database& database) {
  return database.sql("SELECT count(*) FROM heads") == Strings{"257"};
}

}  // namespace

TEST_CASE("both backends have every migration") {
  const auto names_in = [](std::string_view dialect) {
    Strings names;
    for (const auto& each : storage::pending_migrations(storage::migration_files(), dialect, {})) {
      names.emplace_back(each.name);
    }
    return names;
  };
  CHECK_FALSE(names_in("sqlite").empty());
  CHECK(names_in("sqlite") == names_in("postgres"));
}

TEST_ON_BOTH("new migrations are applied once, in order, in their own dialect") {
  const Database database(backend);
  database.open();
  const auto files =
      released_and({{"9001_notes.sql", "CREATE TABLE notes (note TEXT);"},
                    {"9002_note.postgres.sql", "INSERT INTO notes VALUES ('postgres');"},
                    {"9002_note.sqlite.sql", "INSERT INTO notes VALUES ('sqlite');"}});
  database.open(files);
  const std::string name(database.open(files)->traits().name);
  CHECK(database.sql("SELECT note FROM notes") == Strings{name});
}

TEST_ON_BOTH("a migration that fails leaves the database as it was") {
  const Database database(backend);
  database.open();
  const auto files =
      released_and({{"9001_wipe.sql", "DELETE FROM heads;"}, {"9002_bad.sql", "NONSENSE;"}});
  CHECK_THROWS_WITH(database.open(files), Contains("migration 9002_bad failed"));
  CHECK(has_its_locks(database));
  CHECK_NOTHROW(database.open());
}

TEST_ON_BOTH("a database from a newer version is refused, untouched") {
  const Database database(backend);
  database.open(released_and({{"9002_later.sql", "SELECT 1;"}}));
  const std::string before = contents_of(database.location());
  CHECK_THROWS_WITH(database.open(released_and({{"9001_wipe.sql", "DELETE FROM heads;"}})),
                    Contains("newer version"));
  CHECK(has_its_locks(database));
  if (backend == Backend::SqliteFile) CHECK(contents_of(database.location()) == before);
}

TEST_CASE("servers that start together on an empty PostgreSQL migrate it once") {
  const Database database(Backend::Postgres);
  std::vector<std::future<void>> starts(4);
  for (auto& start : starts) start = std::async(std::launch::async, [&] { database.open(); });
  for (auto& start : starts) CHECK_NOTHROW(start.get());
  CHECK(has_its_locks(database));
}

TEST_CASE("a file that is not Freshet's is refused, untouched") {
  const Database database(Backend::SqliteFile);
  SUBCASE("another program's database") { database.sql("CREATE TABLE theirs (x)"); }
  SUBCASE("text") { std::ofstream(database.location()) << "some notes that somebody needs\n"; }
  SUBCASE("one byte") { std::ofstream(database.location()) << "x"; }
  const std::string before = contents_of(database.location());
  CHECK_THROWS_WITH(database.open(), Contains("Freshet database"));
  CHECK(contents_of(database.location()) == before);
}

TEST_CASE("a SQLite file has one server at a time, and others can read it") {
  const Database database(Backend::SqliteFile);
  auto first = database.open();
  CHECK_THROWS_WITH(database.open(), Contains("in use by another Freshet server"));
  CHECK(has_its_locks(database));
  first.reset();
  CHECK_NOTHROW(database.open());
}
