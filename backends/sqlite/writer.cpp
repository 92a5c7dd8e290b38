#include "sqlite/writer.hpp"

#include <fmt/format.h>

#include "sqlite/database_file.hpp"
#include "storage/migrations.hpp"

namespace freshet::sqlite {

Writer::Writer(const std::string& path, const std::string& pragmas,
               const storage::Migrations& migrations)
    : session_(path) {
  Connection& connection = session_.connection();
  // Debian's build would otherwise overwrite every freed page with zeros.
  connection.execute("PRAGMA secure_delete = OFF;" + pragmas);
  connection.execute("BEGIN IMMEDIATE");
  if (connection.first_column("PRAGMA application_id").at(0) == "0") {
    connection.execute(fmt::format("PRAGMA application_id = {}", application_id));
  }
  storage::migrate(connection, session_, "sqlite", migrations);
  connection.execute("COMMIT");
}

Writer::Turn Writer::wait_for_turn() { return {session_, std::unique_lock(mutex_)}; }

std::optional<Writer::Turn> Writer::try_turn() {
  std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock) return std::nullopt;
  return Turn(session_, std::move(lock));
}

}  // namespace freshet::sqlite
