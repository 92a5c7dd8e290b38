#include <algorithm>

#include "expression/evaluate.hpp"
#include "expression/key_condition.hpp"
#include "expression/parse.hpp"
#include "expression/sieve.hpp"
#include "fuzz/target.hpp"
#include "model/stored_item.hpp"
#include "support/values.hpp"

namespace freshet::fuzz {
namespace {

using namespace expression;

const Item& sample() {
  static const Item item = testing::item_from(R"({
      "p": {"S": "a"}, "s": {"S": "ab"}, "n": {"N": "1"}, "b": {"B": "YQ=="}, "t": {"SS": ["a", "c"]},
      "l": {"L": [{"N": "1"}, {"L": [{"S": "a"}]}, {"M": {"m": {"NULL": true}}}]},
      "m": {"M": {"n": {"N": "2"}, "l": {"L": []}, "t": {"SS": ["a"]}}}})");
  return item;
}

Placeholders placeholders() {
  static const JsonDocument names(R"({"#m": "m"})");
  static const JsonDocument values(R"({":n": {"N": "1"}, ":s": {"S": "a"}, ":b": {"B": "YQ=="},
      ":t": {"SS": ["a", "b"]}, ":l": {"L": [{"BOOL": true}]}, ":m": {"M": {}}})");
  return {names.root(), values.root()};
}

void check_condition(const Condition& condition) {
  Item read;
  for (const std::string_view name : attributes_of(condition)) {
    if (const Value* value = sample().find(name)) read.set(std::string(name), *value);
  }
  require(without_refusal([&] { return matches(condition, sample()) == matches(condition, read); }),
          "a condition depends only on the attributes that it names");
  require(matches(condition, StoredItem(sample())) == matches(condition, sample()),
          "a stored item meets the same conditions as a parsed one");
}

void check_binding(const Condition& condition) {
  const KeyCondition keys = bind_key_condition(condition, {{{"p"}, {"s"}}});
  require(!keys.equal.empty(), "a query is bound to one partition");
}

void check_update(const Update& update) {
  Item before = sample();
  Item after = apply(update, before);
  require(without_refusal([&] { return StoredItem(after).parse(); }) == after,
          "an updated item can be stored");
  for (const Path& target : targets_of(update).paths) {
    before.erase(target.attribute);
    after.erase(target.attribute);
  }
  require(before == after, "an update changes only its targets");
}

void check_projection(Projection projection) {
  const Item selected = project(projection, sample());
  std::ranges::reverse(projection.paths);
  require(project(projection, sample()) == selected, "the order of paths does not matter");
  require(Sieve(projection).project(StoredItem(sample())).parse() == selected,
          "a stored item has the same projection as a parsed one");
}

// A letter for the kind of expression, then its text.
bool check(std::string_view input) {
  if (input.empty()) return false;
  Placeholders defined = placeholders();
  const std::string_view text = input.substr(1);
  if (input[0] == 'u') {
    check_update(parse_update(text, defined));
  } else if (input[0] == 'p') {
    check_projection(parse_projection(text, defined));
  } else if (input[0] == 'k') {
    check_binding(parse_key_condition(text, defined));
  } else {
    check_condition(parse_condition("ConditionExpression", text, defined));
  }
  return true;
}

const Registration registration("expression", check);

}  // namespace
}  // namespace freshet::fuzz
