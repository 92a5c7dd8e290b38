#include "notation.hpp"

#include <fmt/format.h>

#include "base/overloaded.hpp"
#include "expression/partiql/statement.hpp"
#include "expression/vocabulary.hpp"

namespace freshet::testing {
namespace {

using namespace expression;

Placeholders placeholders() {
  static const JsonDocument names(R"({"#dotted": "a.b", "#name": "name"})");
  static const JsonDocument values(R"({
      ":0": {"N": "0"}, ":1": {"N": "1"}, ":2": {"N": "2"}, ":3": {"N": "3"},
      ":a": {"S": "a"}, ":b": {"S": "b"}, ":ab": {"S": "ab"}, ":empty": {"S": ""}, ":S": {"S": "S"},
      ":bytes": {"B": "YQ=="}, ":true": {"BOOL": true}, ":null": {"NULL": true},
      ":list": {"L": [{"N": "9"}]}, ":map": {"M": {"k": {"N": "1"}}},
      ":strings": {"SS": ["b", "a"]}, ":numbers": {"NS": ["2", "1"]}})");
  return {names.root(), values.root()};
}

template <class Range, class Show>
std::string listed(const Range& range, const Show& show) {
  std::string text;
  for (const auto& element : range) text += (text.empty() ? "" : ", ") + show(element);
  return text;
}

std::string shown_operand(const Operand& operand) {
  if (const auto* value = std::get_if<Value>(&operand.node)) return shown(*value);
  if (const auto* call = std::get_if<Operand::Call>(&operand.node)) {
    return fmt::format("{}({})", function_names.name_of(call->function),
                       listed(call->arguments, shown_operand));
  }
  const Path& path = std::get<Path>(operand.node);
  std::string text = path.attribute;
  for (const Path::Step& step : path.steps) {
    const auto* name = std::get_if<std::string>(&step);
    text += name ? "." + *name : fmt::format("[{}]", std::get<std::size_t>(step));
  }
  return text;
}

}  // namespace

Item item(std::string_view tuple) {
  const auto statement = partiql::parse_statement(fmt::format("INSERT INTO t VALUE {}", tuple), {});
  return std::get<partiql::Insert>(statement.action).item;
}

Condition condition(std::string_view text) {
  Placeholders defined = placeholders();
  return parse_condition("ConditionExpression", text, defined);
}

Condition key_condition(std::string_view text) {
  Placeholders defined = placeholders();
  return parse_key_condition(text, defined);
}

Update update(std::string_view text) {
  Placeholders defined = placeholders();
  return parse_update(text, defined);
}

Projection projection(std::string_view text) {
  Placeholders defined = placeholders();
  return parse_projection(text, defined);
}

std::string shown(const Condition& condition) {
  return fmt::format(
      "{}({}{})", condition_names.name_of(condition.kind),
      listed(condition.operands, shown_operand),
      listed(condition.children, [](const Condition& child) { return shown(child); }));
}

std::string shown(const std::optional<Condition>& condition) {
  return condition ? shown(*condition) : "none";
}

std::string shown(const Update& update) {
  return listed(update.actions, [](const Update::Action& action) {
    return fmt::format("{} {}{}", action_names.name_of(action.kind), shown_operand({action.target}),
                       action.operand ? " " + shown_operand(*action.operand) : "");
  });
}

std::string shown(const Value& value) {
  const auto show = [](const auto& element) { return shown(Value(element)); };
  return std::visit(
      Overloaded{[](const std::string& text) { return "'" + text + "'"; },
                 [](const Number& number) { return number.text(); },
                 [](const Binary& binary) { return "x" + to_hex(binary.bytes); },
                 [](bool truth) { return std::string(truth ? "true" : "false"); },
                 [](Null) { return std::string("null"); },
                 [](const Map& map) { return shown(map); },
                 [&](const List& list) { return "[" + listed(list, show) + "]"; },
                 [&](const auto& set) { return "<<" + listed(set.members, show) + ">>"; }},
      value.variant());
}

std::string shown(const Item& item) {
  const auto show = [](const Attribute& attribute) {
    return fmt::format("'{}': {}", attribute.name, shown(attribute.value));
  };
  return "{" + listed(item, show) + "}";
}

}  // namespace freshet::testing
