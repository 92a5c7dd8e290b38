#include "expression/partiql/dialect.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/enum_names.hpp"
#include "expression/partiql/lexer.hpp"
#include "model/value_rules.hpp"

namespace freshet::expression::partiql {
namespace {

// These are the words that may follow IS, apart from MISSING.
constexpr auto type_keywords = enum_names<ValueType>({
    {ValueType::Null, "NULL"},
    {ValueType::String, "STRING"},
    {ValueType::Number, "NUMBER"},
    {ValueType::Number, "NUMERIC"},
    {ValueType::Number, "DECIMAL"},
    {ValueType::Binary, "BLOB"},
    {ValueType::Bool, "BOOL"},
    {ValueType::Bool, "BOOLEAN"},
    {ValueType::List, "LIST"},
    {ValueType::Map, "TUPLE"},
    {ValueType::Map, "STRUCT"},
});

bool is_keyword(const Token& token) {
  constexpr auto keywords = std::to_array<std::string_view>(
      {"AND",   "AS",     "ASC",       "BETWEEN", "BY",  "DELETE",  "DESC",   "EXISTS", "FALSE",
       "FROM",  "IN",     "INSERT",    "INTO",    "IS",  "MISSING", "NOT",    "NULL",   "OR",
       "ORDER", "REMOVE", "RETURNING", "SELECT",  "SET", "TRUE",    "UPDATE", "VALUE",  "WHERE"});
  return std::ranges::any_of(keywords, [&](std::string_view keyword) { return token.is(keyword); });
}

std::size_t count_question_marks(const Tokens& tokens) {
  std::size_t count = 0;
  for (std::size_t at = 0; tokens.peek(at).kind != Token::Kind::End; ++at) {
    if (tokens.peek(at).is("?")) ++count;
  }
  return count;
}

template <class Member>
Value set_from(List elements) {
  std::vector<Member> members;
  members.reserve(elements.size());
  for (Value& element : elements) {
    auto* member = element.as<Member>();
    if (member == nullptr) {
      throw validation_error(
          "Unsupported data type in Bag. DynamoDB only supports either numbers, strings or "
          "binaries in bags");
    }
    members.push_back(std::move(*member));
  }
  std::optional<Set<Member>> set = set_of(std::move(members));
  if (!set) throw invalid_parameter("Input collection contains duplicates");
  return Value(std::move(*set));
}

Value bag_of(List elements) {
  if (elements.empty()) throw validation_error("Empty bags are not supported");
  if (elements[0].type() == ValueType::Number) return set_from<Number>(std::move(elements));
  if (elements[0].type() == ValueType::Binary) return set_from<Binary>(std::move(elements));
  return set_from<std::string>(std::move(elements));
}

}  // namespace

Dialect::Dialect(std::string_view statement, std::vector<Value> parameters)
    : Grammar(tokenize(statement)), parameters_(std::move(parameters)) {
  if (count_question_marks(tokens_) != parameters_.size()) {
    throw validation_error("Number of parameters in request and statement don't match.");
  }
}

std::string Dialect::identifier() {
  if (tokens_.peek().kind == Token::Kind::EscapedName) return unquoted(tokens_.take());
  if (tokens_.peek().kind != Token::Kind::Word || is_keyword(tokens_.peek())) throw syntax_error();
  return std::string(tokens_.take().text);
}

std::string Dialect::attribute_name() {
  std::string name = identifier();
  check_attribute_name(name);
  return name;
}

std::string Dialect::function_name() {
  std::string name(tokens_.take().text);
  std::ranges::transform(name, name.begin(), to_lower);
  return name;
}

Path::Step Dialect::subscript() {
  if (tokens_.peek().kind != Token::Kind::Constant) return Grammar::subscript();
  std::string name = unquoted(tokens_.take());
  check_attribute_name(name);
  return name;
}

Condition Dialect::test_of(Operand subject) {
  const bool is_type_test = tokens_.accept("IS");
  const bool negated = tokens_.accept("NOT");
  const auto signed_test = [&](Condition test) {
    return negated ? negation_of(std::move(test)) : std::move(test);
  };
  if (is_type_test) return signed_test(type_test(std::move(subject)));
  if (negated && !tokens_.peek().is("IN") && !tokens_.peek().is("BETWEEN")) throw syntax_error();
  if (!tokens_.peek().is("IN") || !tokens_.peek(1).is("[")) {
    return signed_test(Grammar::test_of(std::move(subject)));
  }
  expect("IN");
  expect("[");
  return signed_test(membership(std::move(subject), "]"));
}

Condition Dialect::type_test(Operand subject) {
  if (tokens_.accept("MISSING")) {
    return {Condition::Kind::NotExists, moved_into_vector(std::move(subject))};
  }
  for (const auto& [type, keyword] : type_keywords.entries) {
    if (!tokens_.accept(keyword)) continue;
    return {Condition::Kind::HasType,
            moved_into_vector(std::move(subject), Operand{Value(std::string(name_of(type)))})};
  }
  throw syntax_error();
}

std::optional<Value> Dialect::constant() {
  const Nested nested(*this);
  if (tokens_.peek().kind == Token::Kind::Constant) return Value(unquoted(tokens_.take()));
  if (tokens_.accept("?")) return std::move(parameters_[parameters_taken_++]);
  if (tokens_.accept("TRUE")) return Value(true);
  if (tokens_.accept("FALSE")) return Value(false);
  if (tokens_.accept("NULL")) return Value(Null{});
  if (tokens_.accept("[")) return Value(elements_until("]"));
  if (tokens_.accept("<<")) return bag_of(elements_until(">>"));
  if (tokens_.accept("{")) return Value(tuple());
  return number();
}

std::optional<Value> Dialect::number() {
  const bool has_sign = tokens_.peek().is("-") || tokens_.peek().is("+");
  if (tokens_.peek(has_sign ? 1 : 0).kind != Token::Kind::Number) return std::nullopt;
  std::string text(tokens_.take().text);
  if (has_sign) text += tokens_.take().text;
  return Value(Number::parse(text));
}

List Dialect::elements_until(std::string_view close) {
  List elements;
  while (!tokens_.accept(close)) {
    if (!elements.empty()) expect(",");
    elements.push_back(required_constant());
  }
  return elements;
}

Map Dialect::tuple() {
  std::vector<Attribute> attributes;
  while (!tokens_.accept("}")) {
    if (!attributes.empty()) expect(",");
    Value key = required_constant();
    auto* name = key.as<std::string>();
    if (name == nullptr) throw invalid("The keys of a tuple must be strings");
    check_attribute_name(*name);
    expect(":");
    attributes.push_back({std::move(*name), required_constant()});
  }
  const std::size_t written = attributes.size();
  Map map(std::move(attributes));
  if (map.size() < written) throw invalid("Duplicate keys are not allowed in a tuple");
  return map;
}

ApiError Dialect::syntax_error() const {
  if (tokens_.at_end()) return malformed("Unexpected end of expression");
  return malformed(fmt::format(R"(Unexpected {} "{}", near: "{}")",
                               is_keyword(tokens_.peek()) ? "keyword" : "token",
                               tokens_.peek().text, tokens_.surroundings()));
}

ApiError Dialect::invalid(std::string_view detail) const {
  return validation_error(std::string(detail));
}

}  // namespace freshet::expression::partiql
