#include "expression/sieve.hpp"

#include <array>
#include <set>

#include <doctest/doctest.h>

#include "expression/evaluate.hpp"
#include "expression/lazy_item.hpp"
#include "support/values.hpp"

namespace freshet::testing {
namespace {

using expression::Path;
using expression::Projection;
using expression::Sieve;

// The parsed item is the oracle.
void check_cuts(const Item& whole, const Projection& projection) {
  const Sieve sieve(projection);
  const StoredItem stored(whole);
  REQUIRE(sieve.project(stored).json() == StoredItem(project(projection, whole)).json());
  // The second round finds each path among the attributes that the first has passed.
  expression::LazyItem lazy(stored);
  for (std::size_t i = 0; i < 2 * projection.paths.size(); ++i) {
    const Path& path = projection.paths[i % projection.paths.size()];
    const Value* expected = value_at(whole, path);
    // A new one is sure to search, where one that has read much parses the whole.
    expression::LazyItem unused(stored);
    for (const Value* found : {lazy.value_at(path), unused.value_at(path)}) {
      REQUIRE((found == nullptr) == (expected == nullptr));
      if (expected != nullptr) REQUIRE(*found == *expected);
    }
  }
}

TEST_CASE("a sieve and a lazy item find any choice of attributes, whatever their text imitates") {
  const std::array<std::string_view, 7> names = {
      "a", "\\", "\\\"", R"("a":{)", "}]", "☃\\\\", std::string_view("\0", 1)};
  Item whole;
  for (const std::string_view name : names) {
    const Value text{std::string(name)};
    // Each holds all that came before it, so the names also occur at other levels.
    whole.set(std::string(name), Value(List{text, Value(whole), Value(std::string())}));
  }

  for (unsigned choice = 0; choice < 1U << names.size(); ++choice) {
    Projection chosen{{Path{"absent"}}};
    for (std::size_t i = 0; i < names.size(); ++i) {
      if ((choice >> i & 1U) != 0)
        chosen.paths.insert(chosen.paths.end(), 2, {std::string(names[i])});
    }
    check_cuts(whole, chosen);
    check_cuts(Item(), chosen);
  }
}

TEST_CASE("a sieve and a lazy item follow any three paths, through every type and to nowhere") {
  const Item whole = item_from(R"({
    "a": {"L": [{"BOOL": false}, {"M": {}}, {"M": {"a": {"NULL": true}, "b": {"L": []}}}]},
    "b": {"M": {"a": {"SS": ["]", "{"]}, "b": {"L": [{"NS": ["1"]}, {"BS": ["AA=="]}]}}},
    "c": {"N": "7"}})");
  const auto at = [](std::size_t position) { return Path::Step(position); };
  const std::vector<Path> paths{{"a"},
                                {"a", {at(0)}},
                                {"a", {at(0), "a"}},
                                {"a", {at(1), "a"}},
                                {"a", {at(2), "a"}},
                                {"a", {at(2), "b"}},
                                {"a", {at(2), "b", at(0)}},
                                {"a", {at(3)}},
                                {"a", {"a"}},
                                {"b", {at(0)}},
                                {"b", {"a"}},
                                {"b", {"a", at(0)}},
                                {"b", {"b", at(1)}},
                                {"c"},
                                {"c", {"N"}},
                                {"d"}};
  for (auto first = paths.begin(); first != paths.end(); ++first) {
    for (auto second = first; second != paths.end(); ++second) {
      for (auto third = second; third != paths.end(); ++third) {
        check_cuts(whole, {{*third, *first, *second}});
      }
    }
  }
}

TEST_CASE("a list is stepped over whole, whatever brackets and quotes its strings hold") {
  const std::array<std::string, 7> texts{"", "]", "[", "\"", "\"]", "\\", "]}}"};
  for (const std::string& first : texts) {
    for (const std::string& second : texts) {
      Item whole = item_from(R"({"b": {"L": [{"N": "1"}]}})");
      const Value inner(List{Value(second)});
      for (const Value& last : {Value(second), inner}) {
        whole.set("a", Value(List{Value(first), last}));
        check_cuts(whole, {{{"a"}, {"b"}}});
        check_cuts(whole, {{{"b"}}});
      }
    }
  }
}

TEST_CASE("a lazy item stops making copies of a value that is large, or asked for often") {
  Item whole = item_from(R"({"small": {"N": "1"}})");
  whole.set("large", Value(std::string(10'000, 'x')));
  const StoredItem stored(whole);
  const auto copies_of = [&](const Path& path) {
    expression::LazyItem lazy(stored);
    std::set<const Value*> copies;
    for (int i = 0; i < 100; ++i) copies.insert(lazy.value_at(path));
    return copies.size();
  };
  CHECK(copies_of({"large"}) == 2);
  CHECK(copies_of({"small"}) == 17);
}

TEST_CASE("a sieve and a lazy item refuse stored text that is cut short") {
  const StoredItem whole(item_from(R"({"a": {"L": [{"S": "x"}, {"BOOL": true}]}})"));
  const Sieve sieve(Projection{{Path{"b"}}});
  for (std::size_t size = 0; size < whole.json().size(); ++size) {
    const StoredItem cut = whole.part(whole.json().substr(0, size));
    CHECK_THROWS_AS(sieve.project(cut), UnreadableItem);
    CHECK_THROWS_AS(expression::LazyItem(cut).value_at({"b"}), UnreadableItem);
  }
}

}  // namespace
}  // namespace freshet::testing
