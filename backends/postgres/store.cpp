#include "postgres/store.hpp"

#include <type_traits>
#include <utility>

#include <fmt/format.h>

#include "postgres/conninfo.hpp"
#include "postgres/keep_alive.hpp"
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
  Transaction(Loan session, KeepAlive& keep_alive)
      : session_(std::move(session)), keep_alive_(keep_alive) {
    discarding_on_error(session_, [&] { pause(); });
  }

  ~Transaction() override {
    pause_.reset();
    try {
      if (session_) session_->roll_back();
    } catch (const std::exception&) {
      session_.discard();
    }
  }

  Snapshot read(const Read& read) override {
    return use([&] {
      Snapshot snapshot = session_->read(read);
      pause();
      return snapshot;
    });
  }

  void commit(const storage::Batch& batch, storage::Sync sync) override {
    use([&] { session_->commit(batch, sync); });
    session_.give_back();
  }

 private:
  void pause() { pause_.emplace(keep_alive_, session_->connection()); }

  template <class Action>
  auto use(const Action& action) -> decltype(action()) {
    if (!session_) throw storage::Error("the transaction has ended");
    pause_.reset();
    return discarding_on_error(session_, action);
  }

  Loan session_;
  KeepAlive& keep_alive_;
  std::optional<KeepAlive::Pause> pause_;
};

class Store final : public storage::Store {
 public:
  Store(const std::string& url, storage::Sync sync, const storage::Migrations& migrations)
      : conninfo_(conninfo_for(url)), sync_(sync) {
    const Loan session = borrow();
    Connection& connection = session->connection();
    // Servers that start together take turns, for as long as the migrations need.
    connection.execute(
        "BEGIN; SET LOCAL lock_timeout = 0; SET LOCAL enable_seqscan = on;"
        "SET LOCAL idle_in_transaction_session_timeout = '5min';"
        "SELECT pg_advisory_xact_lock(hashtext('freshet migrations'))");
    storage::migrate(connection, *session, "postgres", migrations);
    connection.execute("COMMIT");
  }

  storage::Traits traits() const override {
    return {.name = "postgres", .writers = 4, .local = false};
  }

  storage::Begun begin(std::span<const std::string> locks, const Read& read) override {
    return with_session([&](Loan& session) -> storage::Begun {
      Snapshot snapshot = session->begin(locks, read);
      return {std::make_unique<Transaction>(std::move(session), keep_alive_), std::move(snapshot)};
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
  KeepAlive keep_alive_;
  storage::Pool<Session> sessions_;
};

// The base class gives the session a watchdog that outlives it.
class ReadOnlyView final : private Watchdog, public Session {
 public:
  explicit ReadOnlyView(const std::string& url)
      : Session(conninfo_for(url), storage::Sync::Normal, *this) {
    // It holds no lock that a server could wait for, so it may idle while its output is read.
    connection().execute(
        "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;"
        "SET LOCAL idle_in_transaction_session_timeout = 0");
    storage::require_current(connection(), "postgres", storage::migration_files());
  }
};

storage::Error cannot_open(const storage::Error& cause) {
  return storage::Error(fmt::format("cannot open the PostgreSQL database: {}", cause.what()));
}

}  // namespace

std::unique_ptr<storage::Store> open_store(const std::string& url, storage::Sync sync,
                                           const storage::Migrations& migrations) {
  try {
    return std::make_unique<Store>(url, sync, migrations);
  } catch (const storage::Error& error) {
    throw cannot_open(error);
  }
}

std::unique_ptr<storage::View> open_view(const std::string& url) {
  try {
    return std::make_unique<ReadOnlyView>(url);
  } catch (const storage::Error& error) {
    throw cannot_open(error);
  }
}

}  // namespace freshet::postgres
