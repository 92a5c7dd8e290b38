#include <atomic>
#include <chrono>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <doctest/doctest.h>

#include "engine/upgrade/migrations.hpp"
#include "fixture/database.hpp"
#include "postgres/connection.hpp"
#include "postgres/session.hpp"
#include "postgres/statements.hpp"
#include "postgres/store.hpp"

namespace {

namespace asio = boost::asio;
using namespace freshet;
using namespace std::chrono_literals;
using asio::ip::tcp;

// Carries one connection to the test's PostgreSQL, and counts its round trips.
class Relay {
 public:
  explicit Relay(const fixture::Database& database)
      : url_(database.location() + "&sslmode=disable&gssencmode=disable&host=127.0.0.1&port=" +
             std::to_string(acceptor_.local_endpoint().port())) {
    const int port = std::stoi(database.sql("SELECT inet_server_port()").at(0));
    server_.connect({asio::ip::address_v4::loopback(), static_cast<asio::ip::port_type>(port)});
    acceptor_.async_accept(client_, [this](auto) {
      asio::co_spawn(context_, carry(client_, server_), asio::detached);
      asio::co_spawn(context_, carry(server_, client_), asio::detached);
    });
    thread_ = std::jthread([this] { context_.run(); });
  }
  Relay(const Relay&) = delete;
  ~Relay() { context_.stop(); }

  const std::string& url() const { return url_; }

  // Counts the times that the server began to answer since this was last called.
  int take_round_trips() { return round_trips_.exchange(0); }

  // From now on, stays connected and passes nothing on, as a frozen server would.
  void freeze() { frozen_ = true; }

 private:
  asio::awaitable<void> carry(tcp::socket& from, tcp::socket& to) {
    std::vector<char> data(std::size_t{64} << 10);
    while (true) {
      const std::size_t size =
          co_await from.async_read_some(asio::buffer(data), asio::use_awaitable);
      if (frozen_) co_return;
      if (std::exchange(last_sender_, &from) == &client_ && &from == &server_) ++round_trips_;
      co_await asio::async_write(to, asio::buffer(data, size), asio::use_awaitable);
    }
  }

  asio::io_context context_;
  tcp::acceptor acceptor_{context_, {asio::ip::address_v4::loopback(), 0}};
  tcp::socket client_{context_};
  tcp::socket server_{context_};
  const tcp::socket* last_sender_ = nullptr;
  std::string url_;
  std::atomic<int> round_trips_ = 0;
  std::atomic<bool> frozen_ = false;
  std::jthread thread_;
};

storage::RowKey numbered_item(int number) {
  return {storage::Space::Items, "t", std::to_string(number)};
}

}  // namespace

TEST_CASE("a batch takes two round trips to PostgreSQL, and a read takes one") {
  const fixture::Database database(fixture::Backend::Postgres);
  Relay relay(database);
  const auto store = postgres::open_store(relay.url(), storage::Sync::Normal, engine::migrations());
  const std::vector<std::string> locks{"catalog", "tokens-00"};
  storage::Read read{.scan = {{storage::Space::Shards, "t", storage::KeyRange::all(), 10}}};
  storage::Batch batch{{{storage::Space::Expiries, "t", "gone"}, std::nullopt}};
  for (int number = 0; number < 256; ++number) {
    read.keys.push_back(numbered_item(number));
    batch.push_back({numbered_item(number), Bytes(400, 'x')});
  }
  // A connection prepares each statement when it first needs it.
  store->begin(locks, read).transaction->commit(batch, storage::Sync::Normal);
  relay.take_round_trips();

  for (const storage::Sync sync : {storage::Sync::Normal, storage::Sync::Full}) {
    store->begin(locks, read).transaction->commit(batch, sync);
    CHECK(relay.take_round_trips() == 2);
  }
  CHECK(store->read(read).values.back() == batch.back().value);
  CHECK(relay.take_round_trips() == 1);
}

TEST_CASE("a batch that goes to PostgreSQL in pieces is stored whole or not at all") {
  const fixture::Database database(fixture::Backend::Postgres);
  const auto store = database.open();
  const auto commit = [&](const storage::Batch& batch) {
    store->begin({}, {}).transaction->commit(batch, storage::Sync::Normal);
  };
  const storage::Mutation record{{storage::Space::Records, "t", "1"}, "once"};
  commit({record});
  storage::Batch batch;
  for (int number = 0; number < 5; ++number) {
    batch.push_back({numbered_item(number), Bytes(std::size_t{1} << 20, 'x')});
  }

  batch.push_back(record);
  CHECK_THROWS_AS(commit(batch), storage::Error);
  CHECK(database.sql("SELECT count(*) FROM items").at(0) == "0");

  batch.pop_back();
  commit(batch);
  CHECK(database.sql("SELECT count(*) FROM items").at(0) == "5");
}

TEST_CASE("a call to a frozen PostgreSQL times out, and spares other connections") {
  const fixture::Database database(fixture::Backend::Postgres);
  Relay relay(database);
  postgres::Watchdog watchdog;
  postgres::Connection healthy(database.location(), watchdog);
  postgres::Connection frozen(relay.url(), watchdog);
  // The watchdog must wake for the earlier deadline, though it has heard of a later one.
  healthy.run("SELECT 1", 1h);
  relay.freeze();

  CHECK_THROWS_WITH_AS(frozen.run("SELECT 1", 20ms), "the server did not answer in time",
                       postgres::Disconnected);
  CHECK(healthy.first_column("SELECT 1").at(0) == "1");
}

TEST_CASE("a lost PostgreSQL connection never reconnects by itself") {
  const fixture::Database database(fixture::Backend::Postgres);
  postgres::Watchdog watchdog;
  postgres::Connection connection(database.location(), watchdog);
  const std::string process = connection.first_column("SELECT pg_backend_pid()").at(0);
  database.sql("SELECT pg_terminate_backend(" + process + ", 5000)");

  // The first call finds the loss. The second is the one that a library could reconnect for.
  CHECK_THROWS_AS(connection.execute("SELECT 1"), postgres::Disconnected);
  CHECK_THROWS_AS(connection.execute("SELECT 1"), postgres::Disconnected);
}

TEST_CASE("a transaction whose server is busy outlasts one that has fallen silent") {
  const fixture::Database database(fixture::Backend::Postgres);
  const auto store = database.open();
  const storage::Begun busy = store->begin(std::vector<std::string>{"catalog"}, {});

  // This session has the store's settings, began later, and has nothing to keep it alive.
  postgres::Watchdog watchdog;
  postgres::Session silent(database.location(), storage::Sync::Normal, watchdog);
  const std::string process = silent.connection().first_column("SELECT pg_backend_pid()").at(0);
  silent.begin({}, {});
  const auto deadline = std::chrono::steady_clock::now() + 60s;
  while (
      !database.sql("SELECT pg_sleep(0.1) FROM pg_stat_activity WHERE pid = " + process).empty()) {
    REQUIRE(std::chrono::steady_clock::now() < deadline);
  }

  CHECK_NOTHROW(busy.transaction->commit({{numbered_item(1), "kept"}}, storage::Sync::Normal));
}

TEST_CASE("an erasure looks its keys up, even if its table was empty when it was planned") {
  const fixture::Database database(fixture::Backend::Postgres);
  database.open();
  database.sql("VACUUM ANALYZE items");
  postgres::Watchdog watchdog;
  postgres::Session session(database.location(), storage::Sync::Normal, watchdog);
  const storage::Batch erasure{{numbered_item(1), std::nullopt}};
  session.begin({}, {});
  session.commit(erasure, storage::Sync::Normal);

  int lookups = 0;
  for (const std::string& line :
       session.connection().first_column("EXPLAIN " + postgres::write_call(erasure).text())) {
    if (line.find("Index Cond") != std::string::npos &&
        line.find("table_id") != std::string::npos && line.find("key =") != std::string::npos) {
      ++lookups;
    }
  }
  CHECK(lookups == 1);
}

TEST_CASE("an older server that is left running cannot store a head") {
  const fixture::Database database(fixture::Backend::Postgres);
  database.open();
  CHECK_THROWS_WITH(database.sql("INSERT INTO heads VALUES ('t', '', int8send(1))"),
                    doctest::Contains("needs_a_newer_freshet"));
}
