#include "cli/database.hpp"

#include <stdexcept>

#include <fmt/format.h>

#include "cli/complaint.hpp"
#include "engine/upgrade/migrations.hpp"
#include "postgres/store.hpp"
#include "sqlite/backup.hpp"
#include "sqlite/store.hpp"

namespace freshet::cli {
namespace {

// A mistyped URL, or a libpq keyword string, must not become a file named after a password.
std::string checked_path(const std::string& location) {
  if (location.empty() || location.find(":/") != std::string::npos ||
      without_passwords(location) != location || location.starts_with("host=")) {
    throw std::runtime_error("--db takes a file, :memory: or a postgresql:// URL");
  }
  return location;
}

}  // namespace

std::unique_ptr<storage::Store> open_database(const std::string& location, storage::Sync sync) {
  return postgres::is_url(location)
             ? postgres::open_store(location, sync, engine::migrations())
             : sqlite::open_store(checked_path(location), sync, engine::migrations());
}

std::unique_ptr<storage::View> view_database(const std::string& location) {
  if (location == sqlite::in_memory) {
    throw std::runtime_error("a database in memory can be read only by its own server");
  }
  return postgres::is_url(location) ? postgres::open_view(location)
                                    : sqlite::open_view(checked_path(location));
}

void back_up_database(const std::string& location, const std::string& destination) {
  if (postgres::is_url(location) || location == sqlite::in_memory) {
    throw std::runtime_error("backup copies a SQLite file; for PostgreSQL, use pg_dump");
  }
  try {
    sqlite::back_up(checked_path(location), destination);
  } catch (const storage::Error& error) {
    throw std::runtime_error(fmt::format("cannot back up {}: {}", location, error.what()));
  }
}

}  // namespace freshet::cli
