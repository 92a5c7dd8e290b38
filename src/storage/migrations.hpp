#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/embedded_file.hpp"

namespace freshet::storage {

// Every file of migrations/ and data_migrations/, by name.
std::span<const EmbeddedFile> migration_files();

struct Migration {
  // The file's name without its dialect and extension, as `schema_migrations` lists it.
  std::string_view name;
  std::string_view sql;
};

// The migrations for a dialect ("sqlite" or "postgres") that a database lacks, in order. Throws
// storage::Error if it has one that this program does not, since a newer version wrote it.
std::vector<Migration> pending_migrations(std::span<const EmbeddedFile>, std::string_view dialect,
                                          std::span<const std::string> applied);

// What the runner needs of a database, within one transaction that keeps other runners out.
class MigrationTarget {
 public:
  virtual ~MigrationTarget() = default;
  virtual void execute(const std::string& script) = 0;
  virtual std::vector<std::string> first_column(const std::string& query) = 0;
  virtual std::string quote(std::string_view text) = 0;
};

void migrate(MigrationTarget&, std::string_view dialect, std::span<const EmbeddedFile>);

}  // namespace freshet::storage
