#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/embedded_file.hpp"
#include "storage/view.hpp"

namespace freshet::storage {

// Every file of migrations/ and data_migrations/, by name.
std::span<const EmbeddedFile> migration_files();

// The part of a migration that SQL cannot do, because it must understand the stored bytes.
struct RowUpgrade {
  // It runs just after the SQL of the migration with this name, in the same transaction.
  std::string_view migration;
  void (*run)(MutableView& rows);
};

// All that brings a database to the current format.
struct Migrations {
  std::span<const EmbeddedFile> files;
  std::span<const RowUpgrade> upgrades;
};

struct Migration {
  // The file's name without its dialect and extension, as `schema_migrations` lists it.
  std::string_view name;
  std::string_view sql;
};

// The migrations among `files` that `applied` does not name, in order. `dialect` is "sqlite" or
// "postgres". Throws storage::Error if `applied` names one that `files` lacks, since a newer
// version of Freshet must have written that database.
std::vector<Migration> pending_migrations(std::span<const EmbeddedFile> files,
                                          std::string_view dialect,
                                          std::span<const std::string> applied);

// What migrate() needs of a connection. Each call blocks, and throws storage::Error if it fails.
class MigrationTarget {
 public:
  virtual ~MigrationTarget() = default;

  // Runs the statements of `script` in order, and stops at the first that fails.
  virtual void execute(const std::string& script) = 0;

  // Runs one statement, and returns the first column of each row as text. NULL becomes "".
  virtual std::vector<std::string> first_column(const std::string& query) = 0;

  // Whether the schema in which tables would be created has one of that name.
  virtual bool has_table(std::string_view name) = 0;

  // Returns `text` as an SQL string literal, with its quotation marks.
  virtual std::string quote(std::string_view text) = 0;
};

// Applies the pending migrations, and lists them in `schema_migrations`. The caller must have begun
// a transaction that keeps other servers from migrating, and must commit it afterwards.
// Throws storage::Error, which names the migration that failed.
//
// With nothing pending it only reads, so it needs no right to create tables.
void migrate(MigrationTarget& database, MutableView& rows, std::string_view dialect,
             const Migrations& migrations);

// Throws storage::Error unless the database is Freshet's, and has had exactly the migrations among
// `files`. It only reads.
void require_current(MigrationTarget& database, std::string_view dialect,
                     std::span<const EmbeddedFile> files);

}  // namespace freshet::storage
