#pragma once

#include <memory>
#include <string>

#include "storage/store.hpp"
#include "storage/view.hpp"

namespace freshet::cli {

// Opens what --db names: a SQLite file, :memory: or a PostgreSQL URL. Only this picks a backend.
// Throws std::runtime_error, whose message never holds a password.
std::unique_ptr<storage::Store> open_database(const std::string& location, storage::Sync sync);

// Opens it only to read, beside any servers. Throws in the same way.
std::unique_ptr<storage::View> view_database(const std::string& location);

// Copies a SQLite database, which may be in use, to a new file. Throws std::runtime_error.
void back_up_database(const std::string& location, const std::string& destination);

}  // namespace freshet::cli
