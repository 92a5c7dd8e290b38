#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "storage/migrations.hpp"
#include "storage/store.hpp"

namespace freshet::sqlite {

// The path of a database that has no file, and ends with its store.
inline constexpr std::string_view in_memory = ":memory:";

// Opens or creates the database at `path`, and applies the migrations that it lacks. `sync` is the
// least that any commit gets. A file can have only one store at a time, in any process.
// Throws storage::Error, which names the cause.
std::unique_ptr<storage::Store> open_store(const std::string& path, storage::Sync sync,
                                           const storage::Migrations& migrations);

// Opens a database of the current format, which servers may be using, only to read it. Throws
// storage::Error.
std::unique_ptr<storage::View> open_view(const std::string& path);

}  // namespace freshet::sqlite
