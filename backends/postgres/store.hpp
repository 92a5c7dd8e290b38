#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "storage/migrations.hpp"
#include "storage/store.hpp"

namespace freshet::postgres {

// Whether a --db value names a PostgreSQL database, and not a file.
inline bool is_url(std::string_view text) {
  return text.starts_with("postgresql://") || text.starts_with("postgres://");
}

// Connects to the database at `url`, and applies the migrations that it lacks. `sync` is the least
// that any commit gets. Throws storage::Error, which names the cause and never the password.
std::unique_ptr<storage::Store> open_store(const std::string& url, storage::Sync sync,
                                           const storage::Migrations& migrations);

// Opens a database of the current format, which servers may be using, only to read it. Throws
// storage::Error.
std::unique_ptr<storage::View> open_view(const std::string& url);

}  // namespace freshet::postgres
