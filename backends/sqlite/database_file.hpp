#pragma once

#include <span>
#include <string>

#include "base/embedded_file.hpp"

namespace freshet::sqlite {

// "FRSH", in the file's header.
inline constexpr int application_id = 0x46525348;

// One server's claim to a database file. Other programs can still read it.
class DatabaseFile {
 public:
  // Creates the file if it is missing. Throws storage::Error, and changes nothing, if it is not
  // Freshet's, is newer than these migrations, or is claimed already.
  DatabaseFile(const std::string& path, std::span<const EmbeddedFile> migrations);
  DatabaseFile(const DatabaseFile&) = delete;
  ~DatabaseFile();

  // Absolute, so that SQLite cannot take it for a URI.
  const std::string& path() const { return path_; }

 private:
  std::string path_;
  int lock_ = -1;
};

// Writes a consistent copy of a database, which may be in use, to a file that does not exist yet.
void back_up(const std::string& database, const std::string& destination);

}  // namespace freshet::sqlite
