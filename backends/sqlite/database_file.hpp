#pragma once

#include <span>
#include <string>

#include "base/embedded_file.hpp"
#include "sqlite/connection.hpp"
#include "sqlite/file_system.hpp"

namespace freshet::sqlite {

// Marks a database as Freshet's, in the file's header. It spells "FRSH".
inline constexpr int application_id = 0x46525348;

enum class Contents { Nothing, Freshet };

// Says what a database holds. Throws storage::Error if it is damaged, or is another program's.
Contents identify(Connection& database);

// One server's claim to a database file. Other programs can still read it.
class DatabaseFile {
 public:
  // Creates the file if it is missing. Throws storage::Error, and changes nothing, if it is not
  // Freshet's, is newer than `migrations`, or is claimed already.
  DatabaseFile(const std::string& path, std::span<const EmbeddedFile> migrations);

  // Absolute, and without links.
  const std::string& path() const { return path_; }

 private:
  std::string path_;
  FileLock lock_;
};

}  // namespace freshet::sqlite
