#include "postgres/connection.hpp"

#include <exception>
#include <sstream>

#include <fcntl.h>
#include <pqxx/pqxx>
#include <unistd.h>

namespace freshet::postgres {
namespace {

constexpr std::chrono::hours migration_timeout(24);

// Later lines may quote the statement, and so a user's data.
std::string first_line(const std::exception& error) {
  const std::string_view message = error.what();
  return std::string(message.substr(0, message.find('\n')));
}

// libpq gives a line for each host that it tried, and indents its hints.
std::string reason_of_each_host(const std::exception& error) {
  std::string reasons;
  std::istringstream lines(error.what());
  for (std::string line; std::getline(lines, line);) {
    if (line.empty() || line.starts_with('\t')) continue;
    reasons += reasons.empty() ? line : "; " + line;
  }
  return reasons;
}

// Only the server's errors have an SQLSTATE. After one of libpq's own, the outcome is unknown.
bool is_from_server(const std::exception& error) {
  const auto* refusal = dynamic_cast<const pqxx::sql_error*>(&error);
  if (refusal != nullptr) return !refusal->sqlstate().empty();
  // libpqxx 6.4 does not count a deadlock as an sql_error.
  return dynamic_cast<const pqxx::deadlock_detected*>(&error) != nullptr;
}

// libpqxx 6 would replace a lost connection unasked, and carry on without the transaction's locks.
void forbid_reconnection([[maybe_unused]] pqxx::connection& connection) {
#if PQXX_VERSION_MAJOR < 7
#include <pqxx/internal/ignore-deprecated-pre.hxx>
  connection.inhibit_reactivation(true);
#include <pqxx/internal/ignore-deprecated-post.hxx>
#endif
}

}  // namespace

class Connection::Driver {
 public:
  Driver(const std::string& conninfo, Watchdog& watchdog)
      : watchdog_(watchdog),
        connection_(conninfo),
        socket_(::fcntl(connection_.sock(), F_DUPFD_CLOEXEC, 0)) {
    if (socket_ < 0) throw storage::Error("too many open files");
    forbid_reconnection(connection_);
  }
  Driver(const Driver&) = delete;
  ~Driver() { ::close(socket_); }

  pqxx::result run(const std::string& script, std::chrono::milliseconds timeout) {
    const Watchdog::Watch watch(watchdog_, socket_, timeout);
    try {
      return statements_.exec(script);
    } catch (const std::exception& error) {
      if (watch.has_timed_out()) throw Disconnected("the server did not answer in time");
      if (!connection_.is_open()) throw Disconnected("the connection to the server was lost");
      if (is_from_server(error)) throw storage::Error(first_line(error));
      throw Disconnected(first_line(error));
    }
  }

  std::string quote(std::string_view text) {
    try {
      return connection_.quote(std::string(text));
    } catch (const std::exception& error) {
      throw storage::Error(first_line(error));
    }
  }

 private:
  Watchdog& watchdog_;
  pqxx::connection connection_;
  // Scripts hold their own BEGIN and COMMIT. pqxx::work would spend a round trip on each.
  pqxx::nontransaction statements_{connection_};
  // The watchdog gets a duplicate, since libpq closes its own descriptor when the connection fails,
  // and a client's socket could then take that number.
  int socket_;
};

Connection::Connection(const std::string& conninfo, Watchdog& watchdog) {
  try {
    driver_ = std::make_unique<Driver>(conninfo, watchdog);
  } catch (const std::exception& error) {
    throw storage::Error(reason_of_each_host(error));
  }
}

Connection::~Connection() = default;

void Connection::run(const std::string& script, std::chrono::milliseconds timeout,
                     const std::function<void(Fields row)>& visit) {
  const pqxx::result result = driver_->run(script, timeout);
  if (!visit) return;
  std::vector<std::optional<std::string_view>> fields;
  for (const auto& row : result) {
    fields.clear();
    for (const auto& field : row) {
      fields.emplace_back();
      if (!field.is_null()) fields.back().emplace(field.c_str(), field.size());
    }
    visit(fields);
  }
}

void Connection::execute(const std::string& script) { run(script, migration_timeout); }

std::vector<std::string> Connection::first_column(const std::string& query) {
  std::vector<std::string> values;
  run(query, migration_timeout, [&](Fields row) { values.emplace_back(row[0].value_or("")); });
  return values;
}

bool Connection::has_table(std::string_view name) {
  return !first_column(
              "SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = " +
              quote(name))
              .empty();
}

std::string Connection::quote(std::string_view text) { return driver_->quote(text); }

}  // namespace freshet::postgres
