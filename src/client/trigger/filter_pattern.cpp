#include "client/trigger/filter_pattern.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/ascii.hpp"
#include "base/printable.hpp"

namespace freshet::client {
namespace {

using Test = FilterPattern::Test;
using Found = const Json*;

// A value within a pattern, and the name of the member that holds it, for error messages.
struct Rule {
  std::string name;
  const Json& value;
};

[[noreturn]] void refuse(const Rule& rule, std::string_view fault) {
  throw std::invalid_argument(printable(fmt::format("\"{}\" {}", rule.name, fault)));
}

Rule first_member(const Json& object) { return {object.begin().key(), object.front()}; }

bool has_one_member(const Json& value) { return value.is_object() && value.size() == 1; }

Test any_of(std::vector<Test> tests) {
  return [tests = std::move(tests)](Found value) {
    return std::ranges::any_of(tests, [&](const Test& test) { return test(value); });
  };
}

Test all_of(std::vector<Test> tests) {
  return [tests = std::move(tests)](Found value) {
    return std::ranges::all_of(tests, [&](const Test& test) { return test(value); });
  };
}

template <class Compile>
std::vector<Test> compile_each(const Rule& list, const Compile& compile) {
  if (list.value.empty()) refuse(list, "must not be empty");
  std::vector<Test> tests;
  for (const Json& entry : list.value) tests.push_back(compile(entry));
  return tests;
}

bool is_leaf(Found value) { return value != nullptr && value->is_primitive(); }

Test literal(const Json& wanted) {
  return [wanted](Found value) { return value != nullptr && *value == wanted; };
}

// A '*' stands for any text, and a backslash makes the next character an ordinary one.
std::vector<std::string> pieces_between_stars(std::string_view pattern) {
  std::vector<std::string> pieces(1);
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '*') {
      pieces.emplace_back();
      continue;
    }
    if (pattern[i] == '\\' && i + 1 < pattern.size()) ++i;
    pieces.back() += pattern[i];
  }
  return pieces;
}

bool holds_in_order(std::string_view text, const std::vector<std::string>& pieces) {
  if (pieces.size() == 1) return text == pieces.front();
  if (!text.starts_with(pieces.front())) return false;
  text.remove_prefix(pieces.front().size());
  for (std::size_t i = 1; i + 1 < pieces.size(); ++i) {
    const std::size_t at = text.find(pieces[i]);
    if (at == std::string_view::npos) return false;
    text.remove_prefix(at + pieces[i].size());
  }
  return text.ends_with(pieces.back());
}

bool is_text_operator(std::string_view name) {
  return name == "prefix" || name == "suffix" || name == "equals-ignore-case" || name == "wildcard";
}

// Each operator for text is compiled to a wildcard: a prefix "a" is "a*", and so on.
Test text_test(const Rule& rule, const Json& operand) {
  const std::string& name = rule.name;
  const bool may_nest = (name == "prefix" || name == "suffix") && has_one_member(operand);
  const Found inner = may_nest ? find_at(operand, {"equals-ignore-case"}) : nullptr;
  const Json& wanted = inner != nullptr ? *inner : operand;
  if (!wanted.is_string()) refuse(rule, "needs a string");
  const bool any_case = inner != nullptr || name == "equals-ignore-case";
  const std::string text = any_case ? lower_case(text_at(wanted)) : text_at(wanted);

  std::vector<std::string> pieces{text};
  if (name == "prefix") pieces = {text, ""};
  if (name == "suffix") pieces = {"", text};
  if (name == "wildcard") pieces = pieces_between_stars(text);
  return [pieces = std::move(pieces), any_case](Found value) {
    if (value == nullptr || !value->is_string()) return false;
    const auto& found = value->get_ref<const std::string&>();
    return holds_in_order(any_case ? lower_case(found) : found, pieces);
  };
}

Test comparison(const Rule& rule, std::string_view sign, double bound) {
  const bool below = sign == "<" || sign == "<=";
  const bool above = sign == ">" || sign == ">=";
  const bool equal = sign == "=" || sign == "<=" || sign == ">=";
  if (!below && !above && !equal) refuse(rule, "compares with <, <=, =, >= or >");
  return [=](Found value) {
    if (value == nullptr || !value->is_number()) return false;
    const auto number = value->get<double>();
    return (below && number < bound) || (above && number > bound) || (equal && number == bound);
  };
}

Test numeric(const Rule& rule) {
  const Json& parts = rule.value;
  if (!parts.is_array() || (parts.size() != 2 && parts.size() != 4)) {
    refuse(rule, R"(needs one or two comparisons, such as [">", 1, "<=", 2])");
  }
  std::vector<Test> bounds;
  for (std::size_t i = 0; i < parts.size(); i += 2) {
    if (!parts[i + 1].is_number()) refuse(rule, "needs a number after each comparison");
    bounds.push_back(comparison(rule, text_at(parts[i]), parts[i + 1].get<double>()));
  }
  return all_of(std::move(bounds));
}

template <class Compile>
Test one_or_any_of(const Rule& rule, const Compile& compile) {
  return rule.value.is_array() ? any_of(compile_each(rule, compile)) : compile(rule.value);
}

Test excluded_by(const Rule& rule) {
  if (has_one_member(rule.value) && is_text_operator(first_member(rule.value).name)) {
    const Rule inner = first_member(rule.value);
    return one_or_any_of(inner, [&](const Json& operand) { return text_test(inner, operand); });
  }
  return one_or_any_of(rule, [&](const Json& operand) {
    if (!is_leaf(&operand)) refuse(rule, "needs a value, a list of values or a rule for text");
    return literal(operand);
  });
}

Test operation(const Rule& rule) {
  if (is_text_operator(rule.name)) return text_test(rule, rule.value);
  if (rule.name == "numeric") return numeric(rule);
  if (rule.name == "anything-but") {
    return
        [excluded = excluded_by(rule)](Found value) { return is_leaf(value) && !excluded(value); };
  }
  if (rule.name != "exists") refuse(rule, "is not a known operator");
  if (!rule.value.is_boolean()) refuse(rule, "needs true or false");
  return [wanted = rule.value.get<bool>()](Found value) { return is_leaf(value) == wanted; };
}

// An array in the record matches if any of its elements does; an empty one counts as absent.
Test through_arrays(Test test) {
  return [test = std::move(test)](Found value) {
    if (value == nullptr || !value->is_array()) return test(value);
    if (value->empty()) return test(nullptr);
    return std::ranges::any_of(*value, [&](const Json& element) { return test(&element); });
  };
}

// Unlike find_at, this tells a null member from an absent one.
Found member_named(Found object, const std::string& name) {
  return object != nullptr && object->contains(name) ? &object->at(name) : nullptr;
}

Test object_test(const Json& pattern);

Test alternatives(const Rule& list) {
  return any_of(compile_each(list, [&](const Json& entry) {
    if (list.name == "$or") {
      if (!entry.is_object() || entry.empty()) refuse(list, "needs a list of patterns");
      return object_test(entry);
    }
    if (is_leaf(&entry)) return literal(entry);
    if (!has_one_member(entry)) refuse(list, "may list only values, and objects with one operator");
    return operation(first_member(entry));
  }));
}

Test member_test(const Rule& member) {
  const Json& value = member.value;
  if (is_leaf(&value)) refuse(member, fmt::format("needs a list, such as [{}]", json_text(value)));
  if (member.name == "$or") {
    if (!value.is_array()) refuse(member, "needs a list of patterns");
    return alternatives(member);
  }
  if (value.empty()) refuse(member, "must not be empty");
  Test test = through_arrays(value.is_array() ? alternatives(member) : object_test(value));
  return [name = member.name, test = std::move(test)](Found object) {
    return test(member_named(object, name));
  };
}

Test object_test(const Json& pattern) {
  std::vector<Test> tests;
  for (const auto& [name, value] : pattern.items()) tests.push_back(member_test({name, value}));
  return all_of(std::move(tests));
}

}  // namespace

FilterPattern::FilterPattern(std::string_view json) {
  const auto pattern = parse_json(json);
  if (!pattern || !pattern->is_object()) {
    throw std::invalid_argument(R"(it must be a JSON object, such as {"eventName":["INSERT"]})");
  }
  test_ = object_test(*pattern);
}

}  // namespace freshet::client
