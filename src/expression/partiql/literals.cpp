#include "expression/partiql/literals.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/ascii.hpp"
#include "expression/partiql/keywords.hpp"
#include "expression/partiql/lexer.hpp"
#include "model/value_rules.hpp"
#include "model/wording/partiql.hpp"
#include "model/wording/values.hpp"

namespace freshet::expression::partiql {
namespace {

// What AWS's parser calls the tokens that it expected.
constexpr auto token_names = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"(", "LEFT_PAREN"},
    {")", "RIGHT_PAREN"},
    {"]", "RIGHT_BRACKET"},
    {"}", "RIGHT_CURLY"},
    {">>", "RIGHT_DOUBLE_ANGLE_BRACKET"},
    {":", "COLON"},
});

std::size_t count_question_marks(const Tokens& tokens) {
  std::size_t count = 0;
  for (std::size_t at = 0; tokens.peek(at).kind != Token::Kind::End; ++at) {
    if (tokens.peek(at).is("?")) ++count;
  }
  return count;
}

}  // namespace

Literals::Literals(std::string_view statement, std::vector<Value> parameters)
    : Grammar(tokenize(statement)),
      statement_(statement),
      parameters_(std::move(parameters)),
      question_marks_(count_question_marks(tokens_)) {}

void Literals::check_parameter_count() const {
  if (question_marks_ == parameters_.size()) return;
  throw wording::wrong_parameter_count();
}

std::optional<Value> Literals::constant() {
  const Nested nested(*this);
  if (tokens_.peek().kind == Token::Kind::Constant) return Value(unquoted(tokens_.take()));
  if (tokens_.accept("?")) return parameter();
  if (tokens_.accept("TRUE")) return Value(true);
  if (tokens_.accept("FALSE")) return Value(false);
  if (tokens_.accept("NULL")) return Value(Null{});
  if (tokens_.accept("[")) return Value(elements_until("]"));
  if (tokens_.accept("<<")) return bag();
  if (tokens_.accept("{")) return Value(tuple(false));
  return number();
}

// Too few parameters are reported only once the statement has proved well formed.
Value Literals::parameter() {
  if (parameters_taken_ == parameters_.size()) return Value(Null{});
  return std::move(parameters_[parameters_taken_++]);
}

std::optional<Value> Literals::number() {
  const bool has_sign = tokens_.peek().is("-") || tokens_.peek().is("+");
  if (tokens_.peek(has_sign ? 1 : 0).kind != Token::Kind::Number) return std::nullopt;
  std::string text(tokens_.take().text);
  if (has_sign) text += tokens_.take().text;
  try {
    return Value(Number::parse(text, CheckLayer::Older));
  } catch (const ApiError& error) {
    defer_error(wording::bad_number_literal(error.message(), place_));
    return Value(Number());
  }
}

Value Literals::part(std::string_view step) {
  place_ += step;
  Value value(Null{});
  if (at_call()) {
    const Token name = skip_call();
    defer_error(wording::call_as_value(lower_case(name.text), place_, position(name)));
  } else {
    value = required_constant();
  }
  place_.resize(place_.size() - step.size());
  return value;
}

List Literals::elements_until(std::string_view close) {
  List elements;
  if (tokens_.accept(close)) return elements;
  do {
    elements.push_back(part(fmt::format("[{}]", elements.size())));
  } while (tokens_.accept(","));
  expect(close);
  return elements;
}

template <class Member>
Value Literals::set_from(const List& elements) {
  std::vector<Member> members;
  members.reserve(elements.size());
  for (const Value& element : elements) members.push_back(*element.as<Member>());
  if (std::optional<Set<Member>> set = set_of(std::move(members))) return Value(std::move(*set));

  std::vector<std::string> listed(elements.size());
  std::ranges::transform(elements, listed.begin(), text_of);
  defer_error(wording::repeat_in_set(fmt::join(listed, ", ")).message());
  return Value(Null{});
}

Value Literals::bag() {
  const List elements = elements_until(">>");
  if (elements.empty()) {
    defer_error(wording::empty_bag());
    return Value(Null{});
  }
  const ValueType type = elements.front().type();
  if (!is_ordered(type) ||
      std::ranges::count(elements, type, &Value::type) != std::ssize(elements)) {
    defer_error(wording::bad_bag_member());
    return Value(Null{});
  }
  if (type == ValueType::Number) return set_from<Number>(elements);
  return type == ValueType::Binary ? set_from<Binary>(elements) : set_from<std::string>(elements);
}

Map Literals::tuple(bool is_item) {
  if (tokens_.accept("}")) return {};
  std::vector<Attribute> attributes;
  do {
    const Value key = required_constant();
    const auto* name = key.as<std::string>();
    if (name == nullptr) throw invalid(wording::bad_tuple_key());
    check_attribute_name(*name);
    expect(":");
    Value value = part(is_item ? "" : "." + *name);
    attributes.push_back({*name, std::move(value)});
  } while (tokens_.accept(","));
  expect("}");

  const std::size_t written = attributes.size();
  Map map(std::move(attributes));
  if (map.size() < written) defer_error(wording::repeated_tuple_key());
  return map;
}

Token Literals::skip_call() {
  if (is_infix_operator(tokens_.peek())) throw syntax_error();
  const Token name = tokens_.take();
  for (std::size_t left = tokens_.distance_to_close(); left > 0; --left) tokens_.take();
  expect(")");
  return name;
}

std::string Literals::position(const Token& token) const { return position_of(token, statement_); }

// The next token stands where a term should start.
ApiError Literals::syntax_error() const {
  if (tokens_.at_end() && is_infix_operator(tokens_.previous())) {
    return wording::missing_right_operand();
  }
  if (is_infix_operator(tokens_.peek())) return wording::unexpected_operator();
  return is_keyword(tokens_.peek()) ? wording::unexpected_keyword() : wording::unexpected_term();
}

ApiError Literals::missing(std::string_view spelling) const {
  const auto* const named =
      std::ranges::find(token_names, spelling, [](const auto& entry) { return entry.first; });
  return wording::expected_token(named == token_names.end() ? spelling : named->second);
}

ApiError Literals::leftover() const { return wording::leftover_token(); }

ApiError Literals::invalid(std::string_view detail) const {
  return validation_error(std::string(detail));
}

}  // namespace freshet::expression::partiql
