#pragma once

#include <chrono>
#include <set>
#include <span>
#include <string>

#include "postgres/call.hpp"
#include "postgres/connection.hpp"
#include "storage/store.hpp"
#include "storage/view.hpp"

namespace freshet::postgres {

// A connection with the store's settings and verbs, whose contracts are in storage/store.hpp.
// For one thread at a time. After it has thrown, discard it: closing it rolls back.
//
// Each verb takes one round trip. A statement takes one more when this session first uses it, and
// a batch of many megabytes is sent in pieces.
class Session : public storage::MutableView {
 public:
  // `sync` is the least that any commit gets. The watchdog must outlive the session.
  Session(const std::string& conninfo, storage::Sync sync, Watchdog& watchdog);

  Connection& connection() { return connection_; }

  storage::Snapshot begin(std::span<const std::string> locks, const storage::Read& read);
  // Reads within the transaction if one has begun, and otherwise by itself.
  storage::Snapshot read(const storage::Read& read) override;
  void commit(const storage::Batch& batch, storage::Sync sync);
  void roll_back();

  std::vector<std::string> scopes(storage::Space space) override;
  // PostgreSQL has no check of its files that an ordinary role may run.
  std::vector<std::string> file_faults() override { return {}; }
  void replace(const storage::Batch& rows) override;

 private:
  // Prepares the call's statement if this session has yet to, and returns the call's text.
  std::string prepared(Call call, std::chrono::seconds timeout);
  // Runs a script whose last statement is the read_call for `read`.
  storage::Snapshot fetch(const std::string& script, const storage::Read& read,
                          std::chrono::seconds timeout);

  Connection connection_;
  storage::Sync sync_;
  std::set<std::string> prepared_names_;
};

}  // namespace freshet::postgres
