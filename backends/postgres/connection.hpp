#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "postgres/watchdog.hpp"
#include "storage/errors.hpp"
#include "storage/migrations.hpp"

namespace freshet::postgres {

// The server has gone, has fallen silent or has dropped this connection, so a script may or may not
// have run. Any other storage::Error is the server's own report that the script failed.
class Disconnected : public storage::Error {
 public:
  using Error::Error;
};

// One row of a result, as text. Nullopt is SQL's NULL.
using Fields = std::span<const std::optional<std::string_view>>;

// A libpqxx connection with a time limit on every call, and storage::Error for every failure.
// For one thread at a time. Once it has been lost it stays lost: it never reconnects.
class Connection final : public storage::MigrationTarget {
 public:
  // Connects, within the time that `conninfo` allows. The watchdog must outlive this object.
  Connection(const std::string& conninfo, Watchdog& watchdog);
  ~Connection() override;

  // Runs the statements of `script` in one round trip, and stops at the first that fails. Calls
  // `visit`, if there is one, for each row of the last statement. Its fields last until it returns.
  void run(const std::string& script, std::chrono::milliseconds timeout,
           const std::function<void(Fields row)>& visit = {});

  void execute(const std::string& script) override;
  std::vector<std::string> first_column(const std::string& query) override;
  bool has_table(std::string_view name) override;
  std::string quote(std::string_view text) override;

 private:
  // Keeps libpqxx's headers out of this one.
  class Driver;

  std::unique_ptr<Driver> driver_;
};

}  // namespace freshet::postgres
