#include "sqlite/database_file.hpp"

#include <filesystem>

#include <fmt/format.h>

#include "storage/errors.hpp"
#include "storage/migrations.hpp"

namespace freshet::sqlite {
namespace {

void check_usable(const std::string& path, std::span<const EmbeddedFile> migrations) {
  // SQLite takes a file of one byte for an empty database, and would overwrite it.
  if (!std::filesystem::is_regular_file(path) || std::filesystem::file_size(path) == 1) {
    throw storage::Error("it is not a Freshet database");
  }
  check_writable(path);
  Connection database(path);
  if (identify(database) == Contents::Freshet) {
    // This throws if a newer version wrote the file.
    storage::pending_migrations(migrations, "sqlite",
                                database.first_column("SELECT name FROM schema_migrations"));
  }
}

// Returns the resolved path.
std::string create_or_check(const std::string& path, std::span<const EmbeddedFile> migrations) {
  std::string resolved = resolved_path(path);
  if (!create_private_file(resolved)) check_usable(resolved, migrations);
  return resolved;
}

}  // namespace

Contents identify(Connection& database) {
  try {
    const std::string id = database.first_column("PRAGMA application_id").at(0);
    if (id == std::to_string(application_id)) return Contents::Freshet;
    if (id == "0" && database.first_column("SELECT name FROM sqlite_schema LIMIT 1").empty()) {
      return Contents::Nothing;
    }
  } catch (const storage::Error& error) {
    throw storage::Error(fmt::format("it is not a usable Freshet database ({})", error.what()));
  }
  throw storage::Error("it is not a Freshet database");
}

DatabaseFile::DatabaseFile(const std::string& path, std::span<const EmbeddedFile> migrations)
    : path_(create_or_check(path, migrations)), lock_(path_ + ".lock") {
  if (!lock_.try_lock()) throw storage::Error("it is in use by another Freshet server");
}

}  // namespace freshet::sqlite
