#include "sqlite/backup.hpp"

#include <filesystem>

#include <fmt/format.h>

#include "sqlite/connection.hpp"
#include "sqlite/database_file.hpp"
#include "sqlite/file_system.hpp"
#include "storage/errors.hpp"

namespace freshet::sqlite {

void back_up(const std::string& database, const std::string& destination) {
  Connection source(resolved_path(database));
  if (identify(source) != Contents::Freshet) throw storage::Error("it is not a Freshet database");
  const std::string copy = resolved_path(destination);
  if (!create_private_file(copy)) {
    throw storage::Error(fmt::format("{} exists already", destination));
  }
  try {
    source.prepare("VACUUM INTO ?").execute(copy);
    // VACUUM INTO leaves syncing to its caller.
    sync_file(copy);
  } catch (...) {
    std::filesystem::remove(copy);
    throw;
  }
}

}  // namespace freshet::sqlite
