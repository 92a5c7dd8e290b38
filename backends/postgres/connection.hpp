#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "storage/errors.hpp"
#include "storage/key_range.hpp"
#include "storage/migrations.hpp"

struct pg_conn;
struct pg_result;

namespace freshet::postgres {

// The server has gone, has fallen silent, or has dropped this connection. Any other error is its
// own word that the transaction has failed.
class Disconnected : public storage::Error {
 public:
  using Error::Error;
};

// One execution of a prepared statement.
struct Call {
  // Calls of one shape share a name, and so a prepared statement.
  std::string name;
  std::function<std::string()> sql;
  // In PostgreSQL's binary formats, which need no escaping.
  std::vector<Bytes> arguments;
};

class Result {
 public:
  explicit Result(pg_result* handle = nullptr) : handle_(handle) {}

  pg_result* handle() const { return handle_.get(); }
  int row_count() const;
  std::optional<std::string_view> field(int row, int column) const;

 private:
  struct Clear {
    void operator()(pg_result*) const;
  };
  std::unique_ptr<pg_result, Clear> handle_;
};

// For one thread at a time. Throws storage::Error, after which it must be discarded.
//
// Every wait has a limit. libpq's own would last for ever on a server that is frozen, because its
// kernel still answers keepalives.
class Connection final : public storage::MigrationTarget {
 public:
  using Patience = std::chrono::seconds;

  explicit Connection(const std::string& conninfo);

  // Runs the calls in order, in one round trip. Several must be within a transaction, so that none
  // takes effect after one has failed. Returns the last one's rows, in binary.
  Result run(std::span<const Call>, Patience);
  // Returns the last statement's rows, as text.
  Result run(const std::string& script, Patience);

  void execute(const std::string& script) override;
  std::vector<std::string> first_column(const std::string& query) override;
  std::string quote(std::string_view text) override;

 private:
  using Deadline = std::chrono::steady_clock::time_point;

  void check(bool succeeded) const;
  // Returns false if that was done before.
  bool prepare(const Call&);
  void enqueue(const Call&);
  // Returns how many syncs the server will answer.
  int send(std::span<const Call>);
  void wait_for_result(Deadline);
  Result next_result(Deadline);

  struct Finish {
    void operator()(pg_conn*) const;
  };
  std::unique_ptr<pg_conn, Finish> handle_;
  std::set<std::string> prepared_;
};

}  // namespace freshet::postgres
