#include "postgres/connection.hpp"

#include <openssl/ssl.h>
#include <poll.h>

#include "postgres/libpq.hpp"

namespace freshet::postgres {
namespace {

using std::chrono::steady_clock;

constexpr int binary_format = 1;
constexpr Connection::Patience migration_patience = std::chrono::hours(24);

std::string first_line(std::string_view message) {
  return std::string(message.substr(0, message.find('\n')));
}

[[noreturn]] void throw_failure(const PGresult* result) {
  const std::string message = first_line(pq().resultErrorMessage(result));
  // FATAL and PANIC end the connection, and libpq's own complaints have no severity.
  const char* severity = pq().resultErrorField(result, PG_DIAG_SEVERITY_NONLOCALIZED);
  if (severity != nullptr && std::string_view(severity) == "ERROR") throw storage::Error(message);
  throw Disconnected(message);
}

// libpq may take only part of a TLS record. The rest has then left the socket, so poll() misses it.
bool has_decrypted_input(PGconn* connection) {
  const auto* tls = static_cast<const SSL*>(pq().sslStruct(connection, "OpenSSL"));
  return tls != nullptr && SSL_pending(tls) > 0;
}

// Whether libpq might send the call in pieces, which it does every 8 KB.
bool is_long(const Call& call) {
  std::size_t bytes = 0;
  for (const Bytes& argument : call.arguments) bytes += argument.size();
  return bytes > 4096;
}

}  // namespace

int Result::row_count() const { return pq().ntuples(handle()); }

std::optional<std::string_view> Result::field(int row, int column) const {
  if (pq().getisnull(handle(), row, column) != 0) return std::nullopt;
  return std::string_view(pq().getvalue(handle(), row, column),
                          pq().getlength(handle(), row, column));
}

void Result::Clear::operator()(pg_result* result) const { pq().clear(result); }

Connection::Connection(const std::string& conninfo) : handle_(pq().connectdb(conninfo.c_str())) {
  if (pq().status(handle_.get()) != CONNECTION_OK) {
    throw storage::Error(first_line(pq().errorMessage(handle_.get())));
  }
  // libpq would print notices, out of the log's format.
  pq().setNoticeProcessor(handle_.get(), [](void*, const char*) {}, nullptr);
  check(pq().setnonblocking(handle_.get(), 1) == 0);
}

Result Connection::run(std::span<const Call> calls, Patience patience) {
  const Deadline deadline = steady_clock::now() + patience;
  check(pq().enterPipelineMode(handle_.get()) == 1);
  Result last;
  for (int syncs = send(calls); syncs > 0;) {
    Result result = next_result(deadline);
    if (result.handle() == nullptr) continue;  // One follows each statement's result.
    if (pq().resultStatus(result.handle()) == PGRES_PIPELINE_SYNC) {
      --syncs;
    } else {
      last = std::move(result);
    }
  }
  check(pq().exitPipelineMode(handle_.get()) == 1);
  return last;
}

Result Connection::run(const std::string& script, Patience patience) {
  const Deadline deadline = steady_clock::now() + patience;
  check(pq().sendQuery(handle_.get(), script.c_str()) == 1);
  Result last;
  for (Result result = next_result(deadline); result.handle() != nullptr;
       result = next_result(deadline)) {
    last = std::move(result);
  }
  return last;
}

void Connection::execute(const std::string& script) { run(script, migration_patience); }

std::vector<std::string> Connection::first_column(const std::string& query) {
  const Result result = run(query, migration_patience);
  std::vector<std::string> values;
  values.reserve(result.row_count());
  for (int row = 0; row < result.row_count(); ++row) {
    values.emplace_back(result.field(row, 0).value_or(""));
  }
  return values;
}

std::string Connection::quote(std::string_view text) {
  const std::unique_ptr<char, decltype(&PQfreemem)> literal(
      pq().escapeLiteral(handle_.get(), text.data(), text.size()), pq().freemem);
  check(literal != nullptr);
  return literal.get();
}

void Connection::check(bool succeeded) const {
  if (!succeeded) throw Disconnected(first_line(pq().errorMessage(handle_.get())));
}

bool Connection::prepare(const Call& call) {
  if (!prepared_.insert(call.name).second) return false;
  check(pq().sendPrepare(handle_.get(), call.name.c_str(), call.sql().c_str(), 0, nullptr) == 1);
  return true;
}

void Connection::enqueue(const Call& call) {
  std::vector<const char*> values;
  std::vector<int> lengths;
  for (const Bytes& argument : call.arguments) {
    values.push_back(argument.data());
    lengths.push_back(static_cast<int>(argument.size()));
  }
  const std::vector<int> formats(values.size(), binary_format);
  check(pq().sendQueryPrepared(handle_.get(), call.name.c_str(), static_cast<int>(values.size()),
                               values.data(), lengths.data(), formats.data(), binary_format) == 1);
}

int Connection::send(std::span<const Call> calls) {
  int syncs = 0;
  const auto sync = [&] {
    check(pq().pipelineSync(handle_.get()) == 1);
    ++syncs;
  };
  for (const Call& call : calls) {
    const bool follows_another = prepare(call) || &call != &calls.front();
    // Only a sync starts the server's idle timer. Without one, a client that froze while it sent a
    // long call would keep its locks.
    if (follows_another && is_long(call)) sync();
    enqueue(call);
  }
  sync();
  return syncs;
}

void Connection::wait_for_result(Deadline deadline) {
  while (pq().isBusy(handle_.get()) != 0) {
    const int unsent = pq().flush(handle_.get());
    check(unsent >= 0);
    // Flushing reads what has arrived, too.
    if (pq().isBusy(handle_.get()) == 0) break;

    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - steady_clock::now());
    if (left.count() <= 0) throw Disconnected("the server did not answer in time");
    pollfd socket{.fd = pq().socket(handle_.get()), .events = POLLIN};
    if (unsent != 0) socket.events |= POLLOUT;
    if (!has_decrypted_input(handle_.get())) ::poll(&socket, 1, static_cast<int>(left.count()));
    check(pq().consumeInput(handle_.get()) == 1);
  }
}

Result Connection::next_result(Deadline deadline) {
  wait_for_result(deadline);
  Result result(pq().getResult(handle_.get()));
  if (result.handle() == nullptr) {
    check(pq().status(handle_.get()) == CONNECTION_OK);
  } else if (pq().resultStatus(result.handle()) == PGRES_FATAL_ERROR) {
    throw_failure(result.handle());
  }
  return result;
}

void Connection::Finish::operator()(pg_conn* connection) const { pq().finish(connection); }

}  // namespace freshet::postgres
