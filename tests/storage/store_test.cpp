#include "sqlite/store.hpp"

#include <algorithm>
#include <future>
#include <latch>

#include <doctest/doctest.h>

#include "fixture/database.hpp"
#include "sqlite/readers.hpp"
#include "storage/paging.hpp"

using namespace freshet;
using namespace freshet::storage;
using namespace std::string_literals;
using fixture::Database;
using Keys = std::vector<Bytes>;

namespace {

const std::vector<std::string> catalog{"catalog"};

RowKey row(Bytes key, std::string scope = "t") {
  return {Space::Items, std::move(scope), std::move(key)};
}

void commit(Store& store, const Batch& batch, const std::vector<std::string>& locks = {}) {
  store.begin(locks, {}).transaction->commit(batch, Sync::Normal);
}

void store_keys(Store& store, const Keys& keys, const Bytes& value = "v") {
  Batch batch;
  for (const Bytes& key : keys) batch.push_back({row(key), value});
  commit(store, batch);
}

Keys keys_of(const Snapshot& snapshot) {
  Keys keys;
  for (const Row& each : snapshot.rows) keys.push_back(each.key);
  return keys;
}

std::optional<Bytes> get(Store& store, const RowKey& key) {
  return store.read({.keys = {key}}).values.at(0);
}

// A transaction reads from the database itself, where a cache could hide a commit's fault.
std::vector<std::optional<Bytes>> stored_values(Store& store, const Read& read) {
  auto values = store.begin({}, read).snapshot.values;
  CHECK(store.read(read).values == values);
  return values;
}

}  // namespace

TEST_ON_ALL("every space stores, replaces and erases any bytes") {
  const Database database(backend);
  const auto store = database.open();
  const std::string scope = R"(it's a "scope", {with} \ marks; --)";
  const Bytes key = "\0\xff'\\"s;
  Bytes every_byte;
  for (int byte = 0; byte < 256; ++byte) every_byte += static_cast<char>(byte);

  Read all;
  Batch puts;
  Batch erasures;
  for (std::size_t space = 0; space < space_count; ++space) {
    all.keys.push_back({static_cast<Space>(space), scope, key});
    puts.push_back({all.keys.back(), every_byte + std::to_string(space)});
    erasures.push_back({all.keys.back(), std::nullopt});
  }
  commit(*store, puts, {scope});
  for (std::size_t i = 0; const auto& value : stored_values(*store, all))
    CHECK(value == puts[i++].value);

  commit(*store, {{row(key, scope), ""}});
  CHECK(stored_values(*store, {.keys = {row(key, scope)}}).at(0) == "");

  commit(*store, erasures);
  commit(*store, erasures);
  CHECK(stored_values(*store, all) == std::vector<std::optional<Bytes>>(space_count));
}

TEST_ON_ALL("any byte is stored exactly, alone or among text, and none is taken for SQL") {
  const Database database(backend);
  const auto store = database.open();
  std::vector<Bytes> samples{"'); DROP TABLE items; --", R"(\x41, \101 and \\ are text)",
                             R"(text that ends with \)", R"(it''s \' $$ E'\n' /* {"a",NULL})"};
  for (int byte = 0; byte < 256; ++byte) {
    const Bytes alone(1, static_cast<char>(byte));
    samples.insert(samples.end(),
                   {alone, alone + "101 and text", "text and " + Bytes(2, alone[0])});
  }
  Batch batch;
  for (const Bytes& sample : samples) batch.push_back({row(sample), sample});
  commit(*store, batch);

  std::vector<Bytes> keys;
  std::vector<Bytes> values;
  scan_all(*store, {Space::Items, "t", KeyRange::all(), 1000}, [&](const Row& each) {
    keys.push_back(each.key);
    values.push_back(each.value);
  });
  std::ranges::sort(samples);
  CHECK(keys == samples);
  CHECK(values == samples);
}

TEST_ON_ALL("the longest key and the largest record fit") {
  const Database database(backend);
  const auto store = database.open();
  // Hashes, so that PostgreSQL cannot make the key fit by compressing it.
  Bytes key;
  while (key.size() < max_key_bytes) key += sha256_of(key);
  key.resize(max_key_bytes);
  const RowKey longest = row(key, std::string(36, 'a'));
  const Bytes value(std::size_t{5} << 20, 'x');
  commit(*store, {{longest, value}});
  CHECK(get(*store, longest) == value);
}

TEST_ON_ALL("a scan gives its range in byte order, within one scope") {
  const Database database(backend);
  const auto store = database.open();
  const Keys ordered{"",   "\0"s,  "\0\0"s, "B",    "a",       "a\0"s,
                     "ab", "\x7f", "\x80",  "\xff", "\xff\xff"};
  store_keys(*store, {ordered.rbegin(), ordered.rend()});
  commit(*store, {{row("a", "T"), "other"}, {row("a", "tt"), "other"}});

  const auto scan = [&](const KeyRange& range, bool backward = false) {
    return keys_of(store->read({.scan = Scan{.space = Space::Items,
                                             .scope = "t",
                                             .range = range,
                                             .max_rows = 100,
                                             .backward = backward}}));
  };
  CHECK(scan(KeyRange::all()) == ordered);
  CHECK(scan(KeyRange::all(), true) == Keys(ordered.rbegin(), ordered.rend()));
  CHECK(scan({"a", "ab"}) == Keys{"a", "a\0"s});
  CHECK(scan(KeyRange::with_prefix("\xff")) == Keys{"\xff", "\xff\xff"});
  CHECK(scan({"b", "a"}).empty());
}

TEST_ON_ALL("a scan stops at either limit, and paging misses nothing") {
  const Database database(backend);
  const auto store = database.open();
  store_keys(*store, {"a", "b", "c", "d", "e"}, Bytes(10, 'x'));
  const auto scan = [&](std::size_t rows, std::size_t bytes) {
    const Snapshot page =
        store->read({.scan = Scan{Space::Items, "t", KeyRange::all(), rows, bytes}});
    return std::pair(page.rows.size(), page.cut_short);
  };
  CHECK(scan(2, 1000) == std::pair<std::size_t, bool>(2, true));
  CHECK(scan(9, 1) == std::pair<std::size_t, bool>(1, true));
  CHECK(scan(9, 20) == std::pair<std::size_t, bool>(2, true));
  CHECK(scan(9, 21) == std::pair<std::size_t, bool>(3, true));
  CHECK(scan(9, 1000) == std::pair<std::size_t, bool>(5, false));

  for (const bool backward : {false, true}) {
    Bytes seen;
    scan_all(*store, {Space::Items, "t", KeyRange::all(), 2, 1000, backward},
             [&](const Row& each) { seen += each.key; });
    CHECK(seen == (backward ? "edcba" : "abcde"));
  }
}

TEST_ON_ALL("an erasure takes its own row, and none of another scope") {
  const Database database(backend);
  const auto store = database.open();
  Batch puts;
  Read all;
  for (const char* scope : {"a", "b", "c", "d", "e", "f", "g", "h"}) {
    puts.push_back({row("key", scope), "v"});
    all.keys.push_back(row("key", scope));
  }
  commit(*store, puts);

  for (std::size_t erased = 1; erased <= all.keys.size(); ++erased) {
    commit(*store, {{all.keys[erased - 1], std::nullopt}});
    CHECK(std::ranges::count(stored_values(*store, all), std::optional<Bytes>("v")) ==
          all.keys.size() - erased);
  }
}

TEST_ON_ALL("a scan of keys brings no values, but stops at the bytes that they hold") {
  const Database database(backend);
  const auto store = database.open();
  store_keys(*store, {"a", "b", "c"}, Bytes(100, 'x'));
  Scan scan{.space = Space::Items,
            .scope = "t",
            .range = KeyRange::all(),
            .max_rows = 10,
            .max_bytes = 150,
            .keys_only = true};

  const Snapshot first = store->read({.scan = scan});
  CHECK(keys_of(first) == Keys{"a", "b"});
  CHECK(first.rows[0].value.empty());
  REQUIRE(advance(scan, first));
  const Snapshot second = store->read({.scan = scan});
  CHECK(keys_of(second) == Keys{"c"});
  CHECK_FALSE(second.cut_short);
}

TEST_ON_ALL("a read can cut its values short, and the next read has them whole") {
  const Database database(backend);
  const auto store = database.open();
  commit(*store, {{row("long"), "abcdef"}, {row("short"), "ab"}});
  using Values = std::vector<std::optional<Bytes>>;
  Read read{.keys = {row("long"), row("short"), row("absent")}, .max_value_bytes = 3};
  CHECK(stored_values(*store, read) == Values{"abc", "ab", std::nullopt});
  read.max_value_bytes.reset();
  CHECK(stored_values(*store, read) == Values{"abcdef", "ab", std::nullopt});
}

TEST_ON_ALL("a view lists the scopes, and sees no later commit") {
  const Database database(backend);
  const auto store = database.open();
  commit(*store, {{row("a", "first"), "old"}, {row("b", "first"), "old"}});
  const auto view = database.view();
  commit(*store, {{row("a", "first"), "new"}, {row("a", "second"), "new"}});

  CHECK(view->scopes(Space::Items) == Keys{"first"});
  CHECK(view->read({.keys = {row("a", "first")}}).values.at(0) == "old");
}

TEST_ON_ALL("a batch that fails stores nothing, and the store goes on") {
  const Database database(backend);
  const auto store = database.open();
  const RowKey record{Space::Records, "t", "1"};
  commit(*store, {{record, "first"}});
  CHECK_THROWS_AS(commit(*store, {{row("a"), "v"}, {record, "second"}}, catalog), Error);
  CHECK(get(*store, row("a")) == std::nullopt);
  CHECK(get(*store, record) == "first");
  commit(*store, {{row("a"), "v"}}, catalog);
  CHECK(get(*store, row("a")) == "v");
}

TEST_ON_ALL("a read after the lock sees the last holder's commit") {
  const Database database(backend);
  const auto store = database.open();
  constexpr int threads = 4;
  constexpr int rounds = 25;
  store_keys(*store, {"count"}, "0");
  std::latch start(threads);
  const auto count_up = [&](std::vector<std::string> locks) {
    start.arrive_and_wait();
    for (int round = 0; round < rounds; ++round) {
      const auto [transaction, snapshot, has_room] = store->begin(locks, {.keys = {row("count")}});
      const int count = std::stoi(*snapshot.values[0]);
      transaction->commit({{row("count"), std::to_string(count + 1)}}, Sync::Full);
      std::swap(locks[0], locks[1]);
    }
  };
  std::vector<std::future<void>> workers(threads);
  for (auto& worker : workers) {
    worker =
        std::async(std::launch::async, count_up, std::vector<std::string>{"catalog", "tokens"});
  }
  for (auto& worker : workers) worker.get();
  CHECK(get(*store, row("count")) == std::to_string(threads * rounds));
}

TEST_ON_ALL("a read is one snapshot, and waits for no lock") {
  const Database database(backend);
  const auto store = database.open();
  const RowKey record{Space::Shards, "t", "b"};
  const Read both{.keys = {record}, .scan = Scan{Space::Items, "t", KeyRange::all(), 1}};
  commit(*store, {{row("a"), "0"}, {record, "0"}});
  {
    const auto held = store->begin(catalog, {});
    CHECK(std::async(std::launch::async, [&] { return get(*store, row("a")); }).get() == "0");
  }

  auto writer = std::async(std::launch::async, [&] {
    for (int i = 1; i <= 300; ++i) {
      commit(*store, {{row("a"), std::to_string(i)}, {record, std::to_string(i)}}, catalog);
    }
  });
  int torn = 0;
  while (writer.wait_for(Duration(0)) != std::future_status::ready) {
    const Snapshot snapshot = store->read(both);
    torn += snapshot.values[0] == snapshot.rows.at(0).value ? 0 : 1;
  }
  writer.get();
  CHECK(torn == 0);
}

TEST_ON_ALL("a snapshot tells the time") {
  const Database database(backend);
  const auto store = database.open();
  const auto transaction = store->begin(catalog, {}).transaction;
  const Instant before = wall_clock_now();
  const Instant told = transaction->read({}).clock;
  CHECK(before <= told);
  CHECK(told <= wall_clock_now());
}

TEST_CASE("a dropped PostgreSQL connection is replaced") {
  const Database database(fixture::Backend::Postgres);
  const auto store = database.open();
  const auto drop_connections = [&] {
    database.sql(
        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = "
        "'freshet'");
  };
  store_keys(*store, {"a"});
  drop_connections();
  CHECK(get(*store, row("a")) == "v");

  const auto transaction = store->begin(catalog, {}).transaction;
  drop_connections();
  CHECK_THROWS_AS(transaction->commit({{row("b"), "v"}}, Sync::Full), OutcomeUnknown);
  CHECK(get(*store, row("b")) == std::nullopt);
}

TEST_ON_ALL("a batch that the database refuses is known not to have been stored") {
  const Database database(backend);
  const auto store = database.open();
  const Batch record{{{Space::Records, "t", "1"}, "once"}};
  commit(*store, record);
  try {
    commit(*store, record);
    FAIL("a record was stored twice");
  } catch (const Error& error) {
    CHECK(dynamic_cast<const OutcomeUnknown*>(&error) == nullptr);
  }
}

TEST_CASE("with full syncs, another program sees each commit whole, and no rollback") {
  const Database database(fixture::Backend::SqliteFile);
  const auto store = database.open(migration_files(), Sync::Full);
  const RowKey record{Space::Records, "t", "1"};
  commit(*store, {{record, ""}});
  // The last is more than the page cache, which spills before the commit.
  for (const std::size_t size : {std::size_t{10}, std::size_t{300} << 10, std::size_t{40} << 20}) {
    const Bytes value(size, 'x');
    CHECK_THROWS(commit(*store, {{row("a"), value + "lost"}, {record, "twice"}}));
    commit(*store, {{row("a"), value}});
    CHECK(database.sql("SELECT length(value) FROM items") == Keys{std::to_string(size)});
    CHECK(database.sql("PRAGMA integrity_check") == Keys{"ok"});
  }
}

TEST_CASE("SQLite's batches that split pages leave no trace if they fail, and are whole if not") {
  auto backend = fixture::Backend::SqliteFile;
  SUBCASE("on a file") {}
  SUBCASE("in memory") { backend = fixture::Backend::SqliteMemory; }
  const Database database(backend);
  const auto store = database.open();
  const Mutation record{{Space::Records, "t", "1"}, ""};
  commit(*store, {record});
  Keys stored;
  for (int round = 0; round < 40; ++round) {
    Batch batch;
    for (int i = 0; i < 100; ++i) {
      batch.push_back({row(sha256_of(std::to_string(round * 100 + i))), Bytes(300, 'x')});
    }
    if (round % 3 == 0) {
      batch.push_back(record);
      CHECK_THROWS_AS(commit(*store, batch), Error);
      continue;
    }
    commit(*store, batch);
    for (const Mutation& each : batch) stored.push_back(each.row.key);
  }
  std::ranges::sort(stored);
  CHECK(keys_of(store->read({.scan = Scan{Space::Items, "t", KeyRange::all(), 4000,
                                          std::size_t{4} << 20}})) == stored);
}

TEST_CASE("a read transaction that SQLite's readers keep never hides a commit") {
  const Database database(fixture::Backend::SqliteFile);
  store_keys(*database.open(), {"a"}, "old");
  sqlite::Readers readers(database.location());
  const auto value = [&] { return readers.read({.keys = {row("a")}}).values.at(0); };
  REQUIRE(value() == "old");
  {
    const sqlite::Readers::CommitNotice notice(readers, /*holds_reads=*/false);
    SUBCASE("if it began before the commit") {}
    SUBCASE("if it began during the commit") { CHECK(value() == "old"); }
    database.sql("UPDATE items SET value = CAST('new' AS BLOB)");
  }
  CHECK(value() == "new");
}

TEST_CASE("no read of a SQLite file ends during a commit that has yet to be synced") {
  const Database database(fixture::Backend::SqliteFile);
  const auto store = database.open();
  sqlite::Readers readers(database.location());
  for (const bool holds_reads : {false, true}) {
    std::optional<sqlite::Readers::CommitNotice> notice(std::in_place, readers, holds_reads);
    auto read = std::async(std::launch::async, [&] { readers.read({.keys = {row("a")}}); });
    if (holds_reads) {
      CHECK(read.wait_for(std::chrono::milliseconds(50)) == std::future_status::timeout);
      notice.reset();
    }
    read.get();
  }
}

TEST_CASE("what another program writes to a SQLite file is not hidden by a cache") {
  const Database database(fixture::Backend::SqliteFile);
  const auto store = database.open();
  store_keys(*store, {"a"}, "old");
  REQUIRE(get(*store, row("a")) == "old");
  database.sql("UPDATE items SET value = CAST('new' AS BLOB)");

  SUBCASE("once a transaction has begun") {
    // Reads cannot check for other programs' commits while this holds the writer.
    const Begun held = store->begin(catalog, {});
    CHECK(std::async(std::launch::async, [&] { return get(*store, row("a")); }).get() == "new");
  }
  SUBCASE("soon, if none does") {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
    while (get(*store, row("a")) != "new") REQUIRE(std::chrono::steady_clock::now() < deadline);
  }
}

TEST_CASE("reads of a SQLite file do not keep another program from checkpointing it") {
  const Database database(fixture::Backend::SqliteFile);
  const auto store = database.open();
  store_keys(*store, {"a"});
  REQUIRE(get(*store, row("a")) == "v");
  auto was_busy = std::async(std::launch::async,
                             [&] { return database.sql("PRAGMA wal_checkpoint(TRUNCATE)"); });
  while (was_busy.wait_for(Duration(0)) != std::future_status::ready) get(*store, row("a"));
  CHECK(was_busy.get() == Keys{"0"});
}
