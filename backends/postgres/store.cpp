#include "postgres/store.hpp"

#include <type_traits>
#include <utility>

#include <fmt/format.h>

#include "postgres/conninfo.hpp"
#include "postgres/session.hpp"
#include "postgres/watchdog.hpp"
#include "storage/pool.hpp"

namespace freshet::postgres {
namespace {

using storage::Read;
using storage::Snapshot;
using Loan = storage::Pool<Session>::Loan;

// Closing the connection after an error rolls back whatever it had begun.
template <class Action>
auto discarding_on_error(Loan& session, const Action& action) {
  try {
    return action();
  } catch (...) {
    session.discard();
    throw;
  }
}

class Transaction final : public storage::Transaction {
 public:
  explicit Transaction(Loan session) : session_(std::move(session)) {}
  ~Transaction() override {
    try {
      if (session_) session_->roll_back();
    } catch (const storage::Error&) {
      session_.discard();
    }
  }

  Snapshot read(const Read& read) override {
    return use([&] { return session_->read(read); });
  }

  void commit(const storage::Batch& batch, storage::Sync sync) override {
    use([&] { session_->commit(batch, sync); });
    session_.give_back();
  }

 private:
  template <class Action>
  auto use(const Action& action) -> decltype(action()) {
    if (!session_) throw storage::Error("the transaction has ended");
    return discarding_on_error(session_, action);
  }

  Loan session_;
};

class Store final : public storage::Store {
 public:
  Store(const std::string& url, storage::Sync sync, std::span<const EmbeddedFile> migrations)
      : conninfo_(conninfo_for(url)), sync_(sync) {
    const Loan session = borrow();
    Connection& connection = session->connection();
    // Servers that start together take turns, for as long as the migrations need.
    connection.execute(
        "BEGIN; SET LOCAL lock_timeout = 0; SET LOCAL enable_seqscan = on;"
        "SELECT pg_advisory_xact_lock(hashtext('freshet migrations'))");
    storage::migrate(connection, "postgres", migrations);
    connection.execute("COMMIT");
  }

  storage::Traits traits() const override {
    return {.name = "postgres", .writers = 4, .local = false};
  }

  storage::Begun begin(std::span<const std::string> locks, const Read& read) override {
    return with_session([&](Loan& session) -> storage::Begun {
      Snapshot snapshot = session->begin(locks, read);
      return {std::make_unique<Transaction>(std::move(session)), std::move(snapshot)};
    });
  }

  Snapshot read(const Read& read) override {
    return with_session([&](Loan& session) { return session->read(read); });
  }

 private:
  Loan borrow() {
    return sessions_.borrow([&] { return std::make_unique<Session>(conninfo_, sync_, watchdog_); });
  }

  // A restart or a failover leaves every idle connection dead. `action` stores nothing, so it is
  // safe to try once more on a new one.
  template <class Action>
  std::invoke_result_t<Action, Loan&> with_session(const Action& action) {
    const auto attempt = [&] {
      Loan session = borrow();
      return discarding_on_error(session, [&] { return action(session); });
    };
    try {
      return attempt();
    } catch (const Disconnected&) {
      sessions_.close_idle();
      return attempt();
    }
  }

  std::string conninfo_;
  storage::Sync sync_;
  Watchdog watchdog_;
  storage::Pool<Session> sessions_;
};

}  // namespace

std::unique_ptr<storage::Store> open_store(const std::string& url, storage::Sync sync,
                                           std::span<const EmbeddedFile> migrations) {
  try {
    return std::make_unique<Store>(url, sync, migrations);
  } catch (const storage::Error& error) {
    throw storage::Error(fmt::format("cannot open the PostgreSQL database: {}", error.what()));
  }
}

}  // namespace freshet::postgres
