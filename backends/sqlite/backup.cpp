#include "sqlite/backup.hpp"

#include <filesystem>

#include <fmt/format.h>

#include "sqlite/connection.hpp"
#include "sqlite/database_file.hpp"
#include "sqlite/file_system.hpp"
#include "storage/errors.hpp"

namespace freshet::sqlite {

namespace {

namespace fs = std::filesystem;

void refuse_if_taken(const fs::path& copy, const std::string& as_typed) {
  if (fs::exists(fs::symlink_status(copy))) {
    throw storage::Error(fmt::format("{} exists already", as_typed));
  }
}

void discard(const fs::path& partial) {
  std::error_code ignored;
  fs::remove(partial.string() + "-journal", ignored);
  fs::remove(partial, ignored);
}

}  // namespace

void back_up(const std::string& database, const std::string& destination) try {
  Connection source(resolved_path(database), Access::ReadOnly);
  if (identify(source) != Contents::Freshet) throw storage::Error("it is not a Freshet database");
  const fs::path copy = resolved_path(destination);
  refuse_if_taken(copy, destination);

  // The copy gets its name only when it is whole. If this process is killed, the next backup to
  // that name takes over the partial file.
  const fs::path partial = copy.parent_path() / ("." + copy.filename().string() + ".partial");
  const FileLock lock(partial);
  if (!lock.try_lock())
    throw storage::Error(fmt::format("another backup is writing {}", destination));
  try {
    fs::remove(partial.string() + "-journal");
    fs::resize_file(partial, 0);
    source.prepare("VACUUM INTO ?").execute(partial.string());
    sync_file(partial);
    refuse_if_taken(copy, destination);
    fs::rename(partial, copy);
  } catch (...) {
    discard(partial);
    throw;
  }
  sync_file(copy.parent_path());
} catch (const fs::filesystem_error& error) {
  throw storage::Error(error.code().message());
}

}  // namespace freshet::sqlite
