#include "sqlite/row_cache.hpp"

#include <map>
#include <utility>

#include <doctest/doctest.h>

namespace {

using namespace freshet;
using namespace freshet::storage;
using Values = std::vector<std::optional<Bytes>>;

RowKey cached_row(Bytes key) { return {Space::Items, "t", std::move(key)}; }

// A map behind a cache. A race is forced by running the rival inside one of its calls.
struct CachedMap {
  static constexpr std::size_t max_bytes = std::size_t{256} << 10;

  Values get(const std::vector<Bytes>& keys) {
    Read read;
    for (const Bytes& key : keys) read.keys.push_back(cached_row(key));
    return cache.read(read, [&] { return fetch(read); }).values;
  }

  Snapshot fetch(const Read& read) {
    if (before_fetch) std::exchange(before_fetch, nullptr)();
    Snapshot snapshot;
    for (const RowKey& row : read.keys) snapshot.values.push_back(stored[row]);
    rows_fetched += read.keys.size();
    if (after_fetch) std::exchange(after_fetch, nullptr)();
    return snapshot;
  }

  void apply(const Batch& batch) {
    for (const auto& [row, value] : batch) stored[row] = value;
  }

  void commit(const Batch& batch) {
    cache.commit(batch, [&] { apply(batch); });
  }

  static Batch both(const Bytes& value) {
    return {{cached_row("a"), value}, {cached_row("b"), value}};
  }

  sqlite::RowCache cache{max_bytes};
  std::map<RowKey, std::optional<Bytes>> stored;
  std::size_t rows_fetched = 0;
  std::function<void()> before_fetch;
  std::function<void()> after_fetch;
};

}  // namespace

TEST_CASE_FIXTURE(CachedMap,
                  "rows that were read, present or not, follow commits without a fetch") {
  commit(both("1"));
  CHECK(get({"a", "c"}) == Values{"1", std::nullopt});
  CHECK(get({"c", "b", "a"}) == Values{std::nullopt, "1", "1"});
  commit({{cached_row("a"), std::nullopt}, {cached_row("b"), ""}, {cached_row("c"), "2"}});
  CHECK(get({"a", "b", "c"}) == Values{std::nullopt, "", "2"});
  CHECK(rows_fetched == 2 + 3);
}

TEST_CASE_FIXTURE(CachedMap, "rows that differ only in space or scope are cached apart") {
  const Read read{.keys = {{Space::Items, "t", "a"},
                           {Space::Heads, "t", "a"},
                           {Space::Items, "u", "a"},
                           {Space::Items, "ta", ""}}};
  const Values values{"1", "2", "3", "4"};
  for (std::size_t i = 0; i < values.size(); ++i) commit({{read.keys[i], values[i]}});
  for (int round = 0; round < 2; ++round) {
    CHECK(cache.read(read, [&] { return fetch(read); }).values == values);
  }
}

TEST_CASE_FIXTURE(CachedMap, "a commit that overtakes a read neither tears it nor is forgotten") {
  commit(both("1"));
  get({"a"});
  const auto rival = [&] { commit(both("2")); };
  Bytes seen;
  SUBCASE("before it fetches") {
    before_fetch = rival;
    seen = "2";
  }
  SUBCASE("after it fetches") {
    after_fetch = rival;
    seen = "1";
  }
  CHECK(get({"a", "b"}) == Values{seen, seen});
  CHECK(get({"b"}) == Values{"2"});
}

TEST_CASE_FIXTURE(CachedMap, "a read with a scan goes whole to the source, and once") {
  commit(both("1"));
  get({"a"});
  before_fetch = [&] { commit(both("2")); };
  const Read read{.keys = {cached_row("a")}, .scan = Scan{Space::Items, "t", KeyRange::all(), 1}};
  rows_fetched = 0;
  CHECK(cache.read(read, [&] { return fetch(read); }).values == Values{"2"});
  CHECK(rows_fetched == 1);
}

TEST_CASE_FIXTURE(CachedMap, "during a commit, its rows change just when the source's do") {
  commit(both("1"));
  get({"a", "other"});
  cache.commit(both("2"), [&] {
    CHECK(get({"a", "b"}) == Values{"1", "1"});
    apply(both("2"));
    CHECK(get({"a"}) == Values{"2"});
    CHECK(get({"b"}) == Values{"2"});

    rows_fetched = 0;
    CHECK(get({"other"}) == Values{std::nullopt});
    CHECK(rows_fetched == 0);
  });
  CHECK(get({"a", "b"}) == Values{"2", "2"});
}

TEST_CASE_FIXTURE(CachedMap, "after a failed commit, the source says whether it happened") {
  commit(both("1"));
  get({"a"});
  bool happens = false;
  SUBCASE("it did not") {}
  SUBCASE("it did") { happens = true; }
  const auto fail = [&] {
    if (happens) apply(both("2"));
    throw OutcomeUnknown("lost");
  };
  CHECK_THROWS_AS(cache.commit(both("2"), fail), OutcomeUnknown);

  rows_fetched = 0;
  for (int round = 0; round < 2; ++round) CHECK(get({"a"}) == Values{happens ? "2" : "1"});
  CHECK(rows_fetched == 1);
}

TEST_CASE_FIXTURE(CachedMap, "clearing the cache drops what a read is about to add, too") {
  commit(both("1"));
  get({"a"});
  after_fetch = [&] {
    apply(both("2"));
    cache.clear();
  };
  get({"b"});
  CHECK(get({"a", "b"}) == Values{"2", "2"});
}

TEST_CASE_FIXTURE(CachedMap, "the rows used longest ago fall out of a full cache") {
  const Bytes value(1000, 'x');
  commit(both(value));
  get({"a", "b"});
  for (std::size_t i = 0; i * value.size() < max_bytes; ++i) {
    commit({{cached_row(std::to_string(i)), value}});
    get({std::to_string(i), "a"});
  }
  rows_fetched = 0;
  CHECK(get({"a"}) == Values{value});
  CHECK(rows_fetched == 0);
  CHECK(get({"b"}) == Values{value});
  CHECK(rows_fetched == 1);
}

TEST_CASE_FIXTURE(CachedMap, "a row that grows large leaves the cache, and displaces no other") {
  commit(both("1"));
  get({"a", "b"});
  const Bytes large(max_bytes, 'x');
  commit({{cached_row("a"), large}});
  rows_fetched = 0;
  for (int round = 0; round < 2; ++round) {
    CHECK(get({"a"}) == Values{large});
    CHECK(get({"b"}) == Values{"1"});
  }
  CHECK(rows_fetched == 2);
}
