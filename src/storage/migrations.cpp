#include "storage/migrations.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "storage/errors.hpp"

namespace freshet::storage {
namespace {

// NAME.sql serves every dialect, and NAME.DIALECT.sql serves one.
std::vector<Migration> in_dialect(std::span<const EmbeddedFile> files, std::string_view dialect) {
  std::vector<Migration> migrations;
  for (const auto& [file_name, sql] : files) {
    std::string_view name = file_name.substr(0, file_name.rfind(".sql"));
    if (name.ends_with(".sqlite") || name.ends_with(".postgres")) {
      if (!name.ends_with(dialect)) continue;
      name.remove_suffix(dialect.size() + 1);
    }
    if (std::ranges::count(migrations, name, &Migration::name) != 0) {
      throw Error(fmt::format("two {} migrations are named {}", dialect, name));
    }
    migrations.push_back({name, sql});
  }
  return migrations;
}

}  // namespace

std::vector<Migration> pending_migrations(std::span<const EmbeddedFile> files,
                                          std::string_view dialect,
                                          std::span<const std::string> applied) {
  std::vector<Migration> pending = in_dialect(files, dialect);
  for (const std::string& name : applied) {
    if (std::erase_if(pending, [&](const Migration& known) { return known.name == name; }) == 0) {
      throw Error(fmt::format(
          "it was written by a newer version of Freshet (this one has no migration {})", name));
    }
  }
  return pending;
}

void migrate(MigrationTarget& database, MutableView& rows, std::string_view dialect,
             const Migrations& migrations) {
  if (!database.has_table("schema_migrations")) {
    database.execute("CREATE TABLE schema_migrations (name TEXT PRIMARY KEY)");
  }
  const auto applied = database.first_column("SELECT name FROM schema_migrations");
  for (const Migration& migration : pending_migrations(migrations.files, dialect, applied)) {
    try {
      database.execute(std::string(migration.sql));
      for (const RowUpgrade& upgrade : migrations.upgrades) {
        if (upgrade.migration == migration.name) upgrade.run(rows);
      }
    } catch (const Error& error) {
      throw Error(fmt::format("migration {} failed: {}", migration.name, error.what()));
    }
    database.execute(
        fmt::format("INSERT INTO schema_migrations VALUES ({})", database.quote(migration.name)));
  }
}

void require_current(MigrationTarget& database, std::string_view dialect,
                     std::span<const EmbeddedFile> files) {
  if (!database.has_table("schema_migrations")) throw Error("it is not a Freshet database");
  const auto applied = database.first_column("SELECT name FROM schema_migrations");
  if (!pending_migrations(files, dialect, applied).empty()) {
    throw Error("it has an older format; run freshet serve on it once to upgrade it");
  }
}

}  // namespace freshet::storage
