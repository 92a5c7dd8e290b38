#include "expression/evaluate.hpp"

#include <doctest/doctest.h>

#include "expression/key_condition.hpp"
#include "notation.hpp"

namespace freshet::testing {
namespace {

using namespace expression;

Item sample() {
  Item sample = item(R"({'n': 2, 's': 'ab', 'wide': 'é😀', 'yes': true, 'nil': null, 'a.b': 1,
      'ss': <<'a', 'b'>>, 'ns': <<1, 2>>, 'l': [1, {'k': 1}, 'a'], 'm': {'k': 1}})");
  sample.set("b", Value(Binary{"ab"}));
  return sample;
}

TEST_CASE("conditions that hold") {
  const Item subject = sample();
  for (const std::string text : {
           "n = :2",
           "n <> :1",
           "n <> :a",
           "absent <> :1",
           "absent <> gone",
           "n < :3",
           ":1 < n",
           "n <= :2",
           ":3 >= n",
           "s > :a",
           "b > :bytes",
           "n BETWEEN :2 AND :2",
           ":1 BETWEEN m.k AND n",
           "n IN (:a, absent, :2)",
           "ss = :strings",
           "m = :map",
           "l[1] = m",
           "l[1].k = #dotted",
           "nil = :null",
           "attribute_exists(nil)",
           "attribute_not_exists(l[3])",
           "attribute_not_exists(m[0])",
           "attribute_not_exists(s.k)",
           "attribute_type(s, :S)",
           "begins_with(s, :a)",
           "begins_with(s, :empty)",
           "begins_with(b, :bytes)",
           "begins_with(:ab, l[2])",
           "contains(s, :b)",
           "contains(s, :empty)",
           "contains(b, :bytes)",
           "contains(ss, :a)",
           "contains(ns, n)",
           "contains(l, :map)",
           "size(s) = :2",
           "size(wide) = :3",
           "size(b) = size(ss)",
           "size(l) > size(m)",
           "size(n) <> :1",
           "NOT absent = :1",
           "n = :2 OR n = :0 AND n = :1",
       }) {
    INFO(text);
    CHECK(matches(condition(text), subject));
    CHECK(matches(condition(text), StoredItem(subject)));
  }
}

TEST_CASE("conditions that fail") {
  const Item subject = sample();
  for (const std::string text : {
           "n = :1",
           "absent = gone",
           "absent = :null",
           "n <> :2",
           "n < :2",
           "n > :2",
           "n < :a",
           "n >= :a",
           "absent <= :1",
           "l[1] <= m",
           "n BETWEEN :0 AND :1",
           "n BETWEEN :3 AND :3",
           "n BETWEEN :0 AND absent",
           "absent IN (:1, gone)",
           "a.b = :1",
           "attribute_exists(m.z)",
           "attribute_not_exists(nil)",
           "attribute_type(ss, :S)",
           "begins_with(s, :b)",
           "begins_with(s, :bytes)",
           "begins_with(l, m)",
           "contains(s, :bytes)",
           "contains(ss, :strings)",
           "contains(ns, :3)",
           "contains(m, :1)",
           "contains(absent, :a)",
           "size(n) >= :0",
           "size(absent) = :0",
           "NOT n = :1 AND n = :1",
           "(n = :2 OR n = :0) AND n = :1",
       }) {
    INFO(text);
    CHECK_FALSE(matches(condition(text), subject));
    CHECK_FALSE(matches(condition(text), StoredItem(subject)));
  }
}

TEST_CASE("a condition names the top-level attributes that it reads") {
  const Condition tree = condition("a.b = :1 AND NOT (size(c[0]) > d)");
  CHECK(attributes_of(tree) == std::vector<std::string_view>{"a", "c", "d"});
}

struct Change {
  std::string before;
  std::string expression;
  std::string after;
};

TEST_CASE("updates") {
  for (const auto& [before, text, after] : std::vector<Change>{
           {"{'a': 1, 'b': 2}", "SET a = b, b = a", "{'a': 2, 'b': 1}"},
           {"{'a': 1}", "REMOVE a SET b = a", "{'b': 1}"},
           {"{'a': 0.1}", "SET a = a + :1, b = :0 - a", "{'a': 1.1, 'b': -0.1}"},
           {"{'a': 5}", "SET a = if_not_exists(a, gone), b = if_not_exists(b, :0) + :1",
            "{'a': 5, 'b': 1}"},
           {"{'l': [1]}", "SET l = list_append(:list, if_not_exists(l, l))", "{'l': [9, 1]}"},
           {"{'m': {'l': [{}]}}", "SET m.l[0].k = :1", "{'m': {'l': [{'k': 1}]}}"},
           {"{'l': [0]}", "SET l[9] = :3, l[1] = :1, l[2] = :2", "{'l': [0, 1, 2, 3]}"},
           {"{'l': [0, 1, 2, 3]}", "REMOVE l[0], l[2], l[7]", "{'l': [1, 3]}"},
           {"{'l': [0, 1]}", "REMOVE l[0], l[2] SET l[1] = :a, l[5] = :b", "{'l': ['a', 'b']}"},
           {"{'l': [0, [1, 2]]}", "REMOVE l[0], l[1][0]", "{'l': [[2]]}"},
           {"{'m': {'k': 1}}", "REMOVE m.k, m.z, absent", "{'m': {}}"},
           {"{'m': {'n': 1}}", "ADD m.n :2, n :3, s :strings",
            "{'m': {'n': 3}, 'n': 3, 's': <<'a', 'b'>>}"},
           {"{'s': <<2, 10>>}", "ADD s :numbers", "{'s': <<1, 2, 10>>}"},
           {"{'s': <<2, 10>>}", "DELETE s :numbers, absent :strings", "{'s': <<10>>}"},
           {"{'l': [<<1>>, 5]}", "DELETE l[0] :numbers ADD l[1] :1", "{'l': [6]}"},
       }) {
    INFO(text);
    CHECK(shown(apply(update(text), item(before))) == after);
  }
}

TEST_CASE("an update that does not suit the item is refused") {
  const std::string type = "An operand in the update expression has an incorrect data type";
  const std::string path =
      "The document path provided in the update expression is invalid for update";
  const std::string absent =
      "The provided expression refers to an attribute that does not exist in the item";
  for (const auto& [text, message] : std::vector<Case>{
           {"SET a = gone", absent},
           {"SET a = l[7] + :1", absent},
           {"SET a = s + :1", type},
           {"SET a = list_append(l, m)", type},
           {"ADD s :1", type},
           {"ADD ss :numbers", type},
           {"DELETE ss :numbers", type},
           {"DELETE n :numbers", type},
           {"SET gone.k = :1", path},
           {"SET m[0] = :1", path},
           {"SET l.k = :1", path},
           {"SET l[9] = :map, l[3].k = :1", path},
           {"REMOVE gone.k", path},
       }) {
    INFO(text);
    CHECK(refusal_of([&] { apply(update(text), sample()); }) == message);
  }
}

TEST_CASE("an update cannot build what could not be stored") {
  const Item deep = item("{'m': {}, 'deep': " + repeated("[", 32) + repeated("]", 32) + "}");
  CHECK(refusal_of([&] { apply(update("SET m.k = deep"), deep); }).starts_with("Nesting Levels"));

  const Item large = item("{'l': ['" + repeated("x", 300'000) + "']}");
  for (const char* text : {"SET a = l, b = l", "SET a = list_append(l, l)"}) {
    CHECK(refusal_of([&] { apply(update(text), large); }) ==
          "Item size to update has exceeded the maximum allowed size");
  }
}

TEST_CASE("a projection keeps the shape around what it selects") {
  const Item subject = item("{'a': 1, 'l': [0, {'x': 1, 'y': 2}, 2], 'm': {'x': 1, 'y': {}}}");
  for (const auto& [text, selected] : std::vector<Case>{
           {"a, absent", "{'a': 1}"},
           {"m.y, a", "{'a': 1, 'm': {'y': {}}}"},
           {"l[2], l[9], l[0]", "{'l': [0, 2]}"},
           {"l[1].y, m.x, l[1].x", "{'l': [{'x': 1, 'y': 2}], 'm': {'x': 1}}"},
           {"m.y.z, l[1].z, a[0]", "{}"},
       }) {
    CHECK(shown(project(projection(text), subject)) == selected);
  }
  CHECK(shown(project(targets_of(update("SET m.x = :1 REMOVE a")), subject)) ==
        "{'a': 1, 'm': {'x': 1}}");
}

std::string bound(std::string_view text, const KeySchema& schema) {
  std::string result;
  const std::string refusal = refusal_of([&] {
    const KeyCondition keys = bind_key_condition(key_condition(text), schema);
    result = shown(Value(keys.equal));
    if (keys.lower) result += (keys.lower->inclusive ? " >=" : " >") + shown(keys.lower->value);
    if (keys.upper) result += (keys.upper->inclusive ? " <=" : " <") + shown(keys.upper->value);
    if (keys.prefix) result += " ^" + shown(*keys.prefix);
  });
  return result.empty() ? refusal : result;
}

TEST_CASE("a key condition is bound to a table's schema") {
  const KeySchema schema{{{"p", ValueType::Number}, {"s", ValueType::String}}};
  for (const auto& [text, expected] : std::vector<Case>{
           {"p = :1", "[1]"},
           {"(s = :a) AND (:1 = p)", "[1, 'a']"},
           {"p = :1 AND s < :a", "[1] <'a'"},
           {"p = :1 AND s <= :a", "[1] <='a'"},
           {"p = :1 AND :a < s", "[1] >'a'"},
           {"p = :1 AND s >= :a", "[1] >='a'"},
           {"p = :1 AND s BETWEEN :a AND :b", "[1] >='a' <='b'"},
           {"begins_with(s, :a) AND p = :1", "[1] ^'a'"},
           {"s = :a", "Query condition missed key schema element: p"},
           {"p = :1 AND x = :a", "Query condition missed key schema element: s"},
           {"p > :1", "Query key condition not supported"},
           {"p = :1 AND s = :a AND x = :a",
            "The number of query conditions (3) exceeds the number of key attributes defined in "
            "the schema (2)"},
           {"p = :a",
            "One or more parameter values were invalid: Condition parameter type does not match "
            "schema type"},
           {"p = :1 AND s = :empty",
            "One or more parameter values are not valid. The AttributeValue for a key attribute "
            "cannot contain an empty string value. Key: s"},
           {"p = :1 OR p = :2", "Invalid operator used in KeyConditionExpression: OR"},
           {"p IN (:1)", "Invalid operator used in KeyConditionExpression: IN"},
           {"p <> :1", "Invalid operator used in KeyConditionExpression: <>"},
           {"s > :a AND s < :b",
            "Invalid KeyConditionExpression: KeyConditionExpressions must only contain one "
            "condition per key"},
           {"p.x = :1",
            "Invalid KeyConditionExpression: KeyConditionExpressions cannot have conditions on "
            "nested attributes"},
           {"size(p) = :1", "KeyConditionExpressions cannot contain nested operations"},
           {":1 = :1", "Invalid condition in KeyConditionExpression: No key attribute specified"},
           {"p = s",
            "Invalid condition in KeyConditionExpression: Multiple attribute names used in one "
            "condition"},
           {"begins_with(:a, s)",
            "Invalid condition in KeyConditionExpression: begins_with operator must have the key "
            "attribute as its first operand"},
       }) {
    CHECK(bound(text, schema) == expected);
  }
  CHECK(bound("p = :a AND s = :a", {{{"p"}}}).starts_with("The number of query conditions (2)"));
}

TEST_CASE("an index with several key attributes is queried from left to right") {
  const KeySchema schema{{{"p"}, {"q"}, {"s"}, {"t"}}, 2};
  for (const auto& [text, expected] : std::vector<Case>{
           {"q = :b AND p = :a", "['a', 'b']"},
           {"p = :a AND q = :a AND t > :b AND s = :ab", "['a', 'a', 'ab'] >'b'"},
           {"p = :a", "HASH key attributes q must have equality conditions specified in the query"},
           {"p = :a AND q > :a",
            "HASH key attributes q must have equality conditions specified in the query"},
           {"p = :a AND q = :a AND t = :a",
            "RANGE key attributes s must have equality conditions specified in the query because a "
            "condition is present on key attribute t"},
           {"p = :a AND q = :a AND s > :a AND t = :a",
            "RANGE key attributes s must have equality conditions specified in the query because a "
            "condition is present on key attribute t"},
       }) {
    CHECK(bound(text, schema) == expected);
  }
}

}  // namespace
}  // namespace freshet::testing
