#include "postgres/session.hpp"

#include <utility>

#include <fmt/format.h>

#include "postgres/statements.hpp"

namespace freshet::postgres {
namespace {

constexpr const char* settings =
    // A Freshet that freezes while it holds a lock loses its connection, and the others go on.
    // One that is only busy has a KeepAlive.
    // PostgreSQL runs no part of a script until all of it has arrived, and is idle until then.
    "SET idle_in_transaction_session_timeout = '5s'; SET tcp_user_timeout = '5s';"
    "SET tcp_keepalives_idle = 2; SET tcp_keepalives_interval = 1; SET tcp_keepalives_count = 3;"
    "SET lock_timeout = '15s';"
    "SET default_transaction_isolation = 'read committed';"
    "SET client_min_messages = 'error';"
    // bytea.hpp relies on these two.
    "SET standard_conforming_strings = on; SET bytea_output = 'hex';"
    // Every statement has one good plan, down the primary key, whatever the statistics say.
    "SET plan_cache_mode = 'force_generic_plan'; SET enable_seqscan = off;"
    "SET enable_bitmapscan = off; SET enable_sort = off; SET jit = off;"
    "SET max_parallel_workers_per_gather = 0;"
    // A synced commit waits for whatever the database is set to wait for, unless that is nothing.
    "SELECT set_config('synchronous_commit', 'on', false)"
    " WHERE current_setting('synchronous_commit') = 'off'";

// A read waits for no lock. Other statements may wait for all of lock_timeout.
constexpr std::chrono::seconds read_timeout(10);
constexpr std::chrono::seconds write_timeout(30);

// A script can take eight times the memory of its data: hexadecimal doubles it, and libpqxx and
// libpq make three copies. So a larger batch is sent in pieces of about this size.
constexpr std::size_t piece_bytes = std::size_t{4} << 20;

// Removes the first piece from `rest`, and returns it.
std::span<const storage::Mutation> take_piece(std::span<const storage::Mutation>& rest) {
  std::size_t count = 0;
  for (std::size_t bytes = 0; count < rest.size() && bytes < piece_bytes; ++count) {
    const auto& [row, value] = rest[count];
    bytes += row.scope.size() + row.key.size() + (value ? value->size() : 0);
  }
  return std::exchange(rest, rest.subspan(count)).first(count);
}

}  // namespace

Session::Session(const std::string& conninfo, storage::Sync sync, Watchdog& watchdog)
    : connection_(conninfo, watchdog), sync_(sync) {
  connection_.run(settings, read_timeout);
}

storage::Snapshot Session::begin(std::span<const std::string> locks, const storage::Read& read) {
  // The read is a statement of its own, because the lock's snapshot dates from before it waited.
  std::string script = "BEGIN;" + prepared(lock_call(locks), write_timeout);
  script += prepared(read_call(read), write_timeout);
  return fetch(script, read, write_timeout);
}

storage::Snapshot Session::read(const storage::Read& read) {
  return fetch(prepared(read_call(read), read_timeout), read, read_timeout);
}

void Session::commit(const storage::Batch& batch, storage::Sync sync) {
  try {
    std::string script;
    for (std::span rest(batch); !rest.empty();) {
      script = prepared(write_call(take_piece(rest)), write_timeout);
      if (!rest.empty()) connection_.run(script, write_timeout);
    }
    if (sync_ == storage::Sync::Normal && sync == storage::Sync::Normal) {
      script += "SET LOCAL synchronous_commit = off;";
    }
    script += "COMMIT";
    connection_.run(script, write_timeout);
  } catch (const Disconnected& error) {
    throw storage::OutcomeUnknown(error.what());
  }
}

std::vector<std::string> Session::scopes(storage::Space space) {
  const storage::SqlTable& table = storage::sql_tables.at(index_of(space));
  return connection_.first_column(
      fmt::format("SELECT DISTINCT {} FROM {}", table.scope_column, table.name));
}

void Session::replace(const storage::Batch& rows) {
  for (std::span rest(rows); !rest.empty();) {
    connection_.run(prepared(write_call(take_piece(rest), Overwrite::Anywhere), write_timeout),
                    write_timeout);
  }
}

void Session::roll_back() { connection_.run("ROLLBACK", read_timeout); }

std::string Session::prepared(Call call, std::chrono::seconds timeout) {
  // PREPARE goes by itself. PostgreSQL keeps the whole script that prepared a statement, data and
  // all, and copies it at every execution.
  if (prepared_names_.insert(call.name()).second) {
    connection_.run(fmt::format("PREPARE {} AS {}", call.name(), call.definition()), timeout);
  }
  return std::move(call).text();
}

storage::Snapshot Session::fetch(const std::string& script, const storage::Read& read,
                                 std::chrono::seconds timeout) {
  storage::Snapshot snapshot;
  snapshot.values.resize(read.keys.size());
  connection_.run(script, timeout, [&](Fields row) { add_to_snapshot(snapshot, row); });
  if (read.scan) finish_scan(snapshot, *read.scan);
  return snapshot;
}

}  // namespace freshet::postgres
