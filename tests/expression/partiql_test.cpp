#include <algorithm>

#include <doctest/doctest.h>

#include "expression/evaluate.hpp"
#include "expression/partiql/plan.hpp"
#include "expression/partiql/read_plan.hpp"
#include "expression/partiql/statement.hpp"
#include "notation.hpp"

namespace freshet::testing {
namespace {

using namespace expression;
using namespace expression::partiql;

const KeySchema table{{{"p", ValueType::Number}, {"s", ValueType::String}}};
const std::string malformed = "Statement wasn't well formed, can't be processed: ";
const std::string no_key =
    "Where clause does not contain a mandatory equality on all key attributes";

template <class Action>
Action parsed(const std::string& text, std::vector<Value> parameters = {}) {
  return std::get<Action>(parse_statement(text, std::move(parameters)).action);
}

TEST_CASE("every literal becomes its DynamoDB type") {
  CHECK(json_of(item(R"({'s': 'it''s "x"', 'e': '', 'n': -1.50e+2, 'f': .5, 't': TRUE, 'z': Null,
                         'l': [false, []], 'm': {'k': {}}, 'ss': <<'b', 'a'>>, 'ns': <<+2, 1>>})")) ==
        R"({"e":{"S":""},"f":{"N":"0.5"},"l":{"L":[{"BOOL":false},{"L":[]}]},)"
        R"("m":{"M":{"k":{"M":{}}}},"n":{"N":"-150"},"ns":{"NS":["1","2"]},)"
        R"("s":{"S":"it's \"x\""},"ss":{"SS":["a","b"]},"t":{"BOOL":true},"z":{"NULL":true}})");
}

TEST_CASE("parameters are taken in order, and stay values") {
  const auto insert =
      parsed<Insert>("insert into t value {'a': ?, 'b': [?, '?'], 'c': <<?>>} -- ?",
                     {Value(std::string("' OR 1=1")), Value(Number::of(2)), Value(Binary{"\xFF"})});
  CHECK(shown(insert.item) == "{'a': '' OR 1=1', 'b': [2, '?'], 'c': <<xff>>}");
}

TEST_CASE("a SELECT names its table, index and columns") {
  const Statement statement = parse_statement(
      R"(SELECT a, "m"."x""y", m['l'][1], gone /* all */ FROM "my-table.v2"."by name";)", {});
  const auto& select = std::get<Select>(statement.action);
  CHECK(statement.table == "my-table.v2");
  CHECK(select.index == "by name");
  CHECK(shown(select_columns(*select.columns, item(R"({'a': 1, 'm': {'x"y': 2, 'l': [3, 4]}})"))) ==
        R"({'a': 1, 'l[1]': 4, 'x"y': 2})");
}

TEST_CASE("WHERE becomes the tree of a condition expression") {
  for (const auto& [text, tree] : std::vector<Case>{
           {"a != -1 or not ((status >= 'x'))", "OR(<>(a, -1), NOT(>=(status, 'x')))"},
           {"1 < a AND b BETWEEN 1 AND 2", "AND(>(a, 1), BETWEEN(b, 1, 2))"},
           {"a IN [1, [2]] AND b NOT IN (3)", "AND(IN(a, 1, [2]), NOT(IN(b, 3)))"},
           {"a NOT BETWEEN 1 AND 2", "NOT(BETWEEN(a, 1, 2))"},
           {"a IS MISSING", "attribute_not_exists(a)"},
           {"a.b[0] is not missing", "NOT(attribute_not_exists(a.b[0]))"},
           {"a IS NULL", "attribute_type(a, 'NULL')"},
           {"a IS NOT STRING", "NOT(attribute_type(a, 'S'))"},
           {R"(Begins_With("a", 'x') AND CONTAINS(b, 1))",
            "AND(begins_with(a, 'x'), contains(b, 1))"},
           {"attribute_type(a, 'SS') OR SIZE(a) > 3", "OR(attribute_type(a, 'SS'), >(size(a), 3))"},
       }) {
    CHECK(shown(parsed<Select>("SELECT * FROM t WHERE " + text).where) == tree);
  }
}

TEST_CASE("UPDATE becomes the tree of an update expression") {
  const auto change = parsed<partiql::Update>(
      "UPDATE t SET a = a -1, b.c = LIST_APPEND(b.c, [1]) REMOVE d[0], e SET f = set_add(f, <<1>>) "
      "SET g = SET_DELETE(g, <<'x'>>) WHERE p = 1 RETURNING modified new *");
  CHECK(shown(change.changes) ==
        "SET a -(a, 1), SET b.c list_append(b.c, [1]), REMOVE d[0], REMOVE e, ADD f <<1>>, "
        "DELETE g <<'x'>>");
  CHECK(change.returning == ReturnValues::UpdatedNew);
  CHECK(parsed<Delete>("DELETE FROM t WHERE p = 1 RETURNING ALL OLD *").returning ==
        ReturnValues::AllOld);
}

TEST_CASE("a bad statement is refused") {
  const std::string insert = "INSERT INTO t VALUE ";
  for (const auto& [text, beginning] : std::vector<Case>{
           {"", malformed + "Expected data manipulation"},
           {"DROP TABLE t", malformed + "Expected data manipulation"},
           {"= 1", malformed},
           {"SELECT * FROM", malformed + "Unexpected term"},
           {"SELECT * FROM my-table", "Unexpected from source"},
           {"SELECT FROM t", malformed + "Unexpected keyword"},
           {"SELECT * FROM t; SELECT * FROM u", malformed + "Unexpected token after expression"},
           {"SELECT * FROM t WHERE a = 'x''", malformed},
           {"SELECT * FROM t /* x", malformed},
           {"SELECT * FROM t WHERE a NOT = 1", malformed + "Unexpected token after expression"},
           {"SELECT * FROM t WHERE a = ?", "Number of parameters in request and statement don't"},
           {"SELECT * FROM t LIMIT 1", "Unsupported clause: LIMIT"},
           {"SELECT a AS b FROM t", "Aliasing is not supported"},
           {"SELECT * FROM t WHERE upper(a) = 'A'", "Unrecognized function: upper"},
           {"SELECT * FROM t WHERE begins_with(a, 1)", "Incorrect operand type"},
           {"SELECT * FROM t WHERE a = 1e999", "Number overflow"},
           {insert + "[{'p': 1}]", "Unsupported operation: Inserting multiple items"},
           {insert + "{'a': 1, 'a': 2}", "Duplicate keys"},
           {insert + "{1: 1}", "The keys of a tuple must be strings"},
           {insert + "{'': 1}", "One or more parameter values were invalid: Empty attribute name"},
           {insert + "{'a': <<>>}", "Empty bags are not supported"},
           {insert + "{'a': <<1, 'x'>>}", "Unsupported data type in Bag"},
           {insert + "{'a': <<1, 1.0>>}", "One or more parameter values were invalid: Input coll"},
           {insert + "{'a': " + repeated("[", 33) + repeated("]", 33) + "}", "Nesting Levels"},
           {insert + repeated("[", 8000), "The expression has too many nesting levels"},
           {"DELETE FROM t.i WHERE p = 1", "This operation is not supported on an index"},
           {"UPDATE t SET a = 1", no_key},
           {R"(UPDATE t SET "" = 1 WHERE p = 1)",
            "One or more parameter values were invalid: Empty"},
           {"UPDATE t SET a = 1 REMOVE a.b WHERE p = 1", "Two document paths overlap"},
           {"UPDATE t SET a = set_add(b, <<1>>) WHERE p = 1", "The first argument to SET_ADD"},
           {"DELETE FROM t WHERE p = 1 RETURNING ALL NEW *", "Invalid returning clause"},
           {"EXISTS(SELECT * FROM t)", "EXISTS() must contain a single item read"},
       }) {
    INFO(text.substr(0, 80));
    CHECK(refusal_of([&] { parse_statement(text, {}); }).substr(0, beginning.size()) == beginning);
  }
}

std::string shown_plan(const ItemPlan& plan) {
  return shown(plan.key) + " if " + shown(plan.condition);
}

TEST_CASE("a write needs the whole key, and the rest of WHERE is its condition") {
  const std::string key = "{'p': 1, 's': 'a'} if ";
  const auto updating = [](const std::string& where) {
    return shown_plan(
        plan_write(parsed<partiql::Update>("UPDATE t SET x = 1 WHERE " + where), table));
  };
  const auto deleting = [](const std::string& where) {
    return shown_plan(plan_write(parsed<Delete>("DELETE FROM t WHERE " + where), table));
  };
  CHECK(updating("s = 'a' AND 1 = p") == key + "attribute_exists(p)");
  CHECK(updating("(p = 1 AND x > 0) AND s = 'a'") == key + "AND(attribute_exists(p), >(x, 0))");
  CHECK(deleting("p = 1 AND s = 'a'") == key + "none");
  CHECK(deleting("p = 1 AND s = 'a' AND x > 0") == key + "OR(attribute_not_exists(p), >(x, 0))");
  CHECK(shown_plan(plan_write(
            parsed<Exists>("EXISTS(SELECT * FROM t WHERE p = 1 AND s = 'a' AND x = 2)"), table)) ==
        key + "AND(attribute_exists(p), =(x, 2))");

  for (const char* where : {"p = 1", "p = 1 OR s = 'a'", "p IN [1, 2] AND s = 'a'",
                            "p = 1 AND s >= 'a'", "p = 1 AND s = x", "p = 1 AND s.t = 'a'"}) {
    CHECK(refusal_of([&] { deleting(where); }) == no_key);
  }
  CHECK(refusal_of([&] { updating("p = '1' AND s = 'a'"); }) ==
        "Key attribute's data type should match its data type in table's schema: Key p");
}

TEST_CASE("a SELECT is a get only if it gives the whole key and no more") {
  const std::string select = "SELECT * FROM t WHERE p = 1";
  CHECK_FALSE(key_of(parsed<Select>(select), table));
  CHECK_FALSE(key_of(parsed<Select>(select + " AND s = 'a' AND x = 2"), table));
  CHECK(shown(key_of(parsed<Select>(select + " AND s = 'a'"), table).value()) ==
        "{'p': 1, 's': 'a'}");
}

std::string planned(const std::string& clauses) {
  std::string text;
  const std::string refusal = refusal_of([&] {
    const ReadPlan plan = plan_read(parsed<Select>("SELECT * FROM t " + clauses), table);
    for (const auto& keys : plan.key_conditions) text += shown(keys) + "; ";
    text += (plan.forward ? "filter " : "backward, filter ") + shown(plan.filter);
  });
  return text.empty() ? refusal : text;
}

std::string numbers_to(int last) {
  std::string list = "1";
  for (int number = 2; number <= last; ++number) list += ", " + std::to_string(number);
  return list;
}

TEST_CASE("a SELECT reads no more than its WHERE requires") {
  for (const auto& [clauses, plan] : std::vector<Case>{
           {"", "filter none"},
           {"WHERE p > 1", "filter >(p, 1)"},
           {"WHERE p = 1 OR x = 2", "filter OR(=(p, 1), =(x, 2))"},
           {"WHERE NOT p = 1", "filter NOT(=(p, 1))"},
           {"WHERE p = 1 AND x = 2", "=(p, 1); filter AND(=(p, 1), =(x, 2))"},
           {"WHERE p IN [2, 1] OR p = 3", "=(p, 1); =(p, 2); =(p, 3); filter none"},
           {"WHERE p = 1 AND begins_with(s, 'a')",
            "AND(=(p, 1), begins_with(s, 'a')); filter none"},
           {"WHERE p = 1 AND s <> 'a'", "=(p, 1); filter AND(=(p, 1), <>(s, 'a'))"},
           {"WHERE p = 1 AND s > 'a' AND s <= 'c'", "filter AND(=(p, 1), >(s, 'a'), <=(s, 'c'))"},
           {"WHERE p = 1 AND s > 'a' AND s < 'c' ORDER BY s",
            "=(p, 1); filter AND(=(p, 1), >(s, 'a'), <(s, 'c'))"},
           {"WHERE p = 1 AND s > 'a' AND 'a' < s", "AND(=(p, 1), >(s, 'a')); filter none"},
           {"WHERE p IN [1, 2] AND p IN [2, 3]", "=(p, 2); filter none"},
           {"WHERE p = 1 AND p = 2", "=(p, 1); filter AND(=(p, 1), =(p, 2))"},
           {"WHERE p = 1 AND s = 'a' OR p = 2 AND s = 'b' OR p = 3",
            "AND(=(p, 1), =(s, 'a')); AND(=(p, 2), =(s, 'b')); =(p, 3); filter none"},
           {"WHERE p IN [1, 2] ORDER BY p DESC", "=(p, 2); =(p, 1); filter none"},
           {"WHERE p IN [1, 2] ORDER BY p ASC, s DESC", "=(p, 1); =(p, 2); backward, filter none"},
           {"WHERE p = 1 AND s IN ['a', 'b'] ORDER BY s DESC",
            "AND(=(p, 1), =(s, 'b')); AND(=(p, 1), =(s, 'a')); backward, filter none"},
           {"ORDER BY p", "Must have WHERE clause in the statement when using ORDER BY clause."},
           {"WHERE x = 1 ORDER BY p",
            "Must have at least one non-optional hash key condition in WHERE clause when using "
            "ORDER BY clause."},
           {"WHERE p = 1 ORDER BY x",
            "Variable reference x in ORDER BY clause must be part of the primary key"},
           {"WHERE p IN [1, 2] ORDER BY s",
            "Must have hash key in ORDER BY clause when more than one hash key condition specified "
            "in WHERE clause."},
           {"WHERE p = 1 AND s > '" + repeated("x", 2049) + "'",
            "One or more parameter values were invalid: Size of key has exceeded the maximum size "
            "limit. Key: s"},
           {"WHERE p IN [" + numbers_to(51) + "]",
            "Too many decomposed read operations for a given query."},
       }) {
    CHECK(planned(clauses) == plan);
  }
  CHECK(planned("WHERE p IN [" + numbers_to(50) + "]").ends_with("=(p, 50); filter none"));
}

// Whether a SELECT of the two intervals is refused must agree with the points that they hold.
TEST_CASE("two intervals overlap exactly if they share a key") {
  std::vector<std::string> tests = {"begins_with(s, 'b')", "begins_with(s, 'bb')",
                                    "s BETWEEN 'b' AND 'bb'"};
  for (const char* sign : {"=", "<", "<=", ">", ">="}) {
    for (const char* key : {"'b'", "'bb'", "'c'"}) tests.push_back(std::string("s ") + sign + key);
  }
  const auto holds = [](const std::string& test, const std::string& key) {
    return expression::matches(*parsed<Select>("SELECT * FROM t WHERE " + test).where,
                               item("{'s': '" + key + "'}"));
  };
  const std::vector<std::string> keys = {"a", "b", "ba", "bb", "bbb", "bc", "c", "d"};
  for (const std::string& one : tests) {
    for (const std::string& other : tests) {
      INFO(one, " OR ", other);
      const bool share = std::ranges::any_of(
          keys, [&](const std::string& key) { return holds(one, key) && holds(other, key); });
      std::string clause = "WHERE p = 1 AND (" + one;
      clause.append(" OR ").append(other).append(")");
      CHECK(planned(clause).starts_with("Overlapping conditions") == share);
    }
  }
}

}  // namespace
}  // namespace freshet::testing
