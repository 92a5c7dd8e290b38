#include "client/trigger/filter_pattern.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "base/ascii.hpp"
#include "base/printable.hpp"
#include "client/sdk/json_path.hpp"

namespace freshet::client {
namespace {

using Test = FilterPattern::Test;
using Found = std::optional<JsonView>;
using enum JsonKind;

[[noreturn]] void refuse(JsonView where, std::string_view fault) {
  throw std::invalid_argument(printable(fmt::format("\"{}\" {}", where.key(), fault)));
}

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
std::vector<Test> compile_each(JsonView parts, const Compile& compile) {
  if (parts.empty()) refuse(parts, "must not be empty");
  std::vector<Test> tests;
  for (const JsonView part : parts) tests.push_back(compile(part));
  return tests;
}

bool is_leaf(Found value) { return value && !value->is(Object) && !value->is(Array); }

Test literal(JsonView wanted) {
  return [kind = wanted.kind(), text = std::string(wanted.text()),
          number = wanted.real()](Found value) {
    return value && value->is(kind) && (number ? value->real() == number : value->text() == text);
  };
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

// Each of these operators is a wildcard of some shape.
Test text_test(JsonView rule, JsonView operand) {
  const std::string_view name = rule.key();
  const Found inner = operand.size() == 1 ? operand.find("equals-ignore-case") : std::nullopt;
  if (inner && (name == "prefix" || name == "suffix")) operand = *inner;
  if (!operand.is(String)) refuse(rule, "needs a string");
  const bool any_case = inner || name == "equals-ignore-case";
  const std::string text = any_case ? lower_case(operand.text()) : std::string(operand.text());

  std::vector<std::string> pieces{text};
  if (name == "prefix") pieces = {text, ""};
  if (name == "suffix") pieces = {"", text};
  if (name == "wildcard") pieces = pieces_between_stars(text);
  return [pieces = std::move(pieces), any_case](Found value) {
    return value && value->is(String) &&
           holds_in_order(any_case ? lower_case(value->text()) : value->text(), pieces);
  };
}

Test comparison(JsonView rule, std::string_view sign, double bound) {
  const bool below = sign == "<" || sign == "<=";
  const bool above = sign == ">" || sign == ">=";
  const bool equal = sign == "=" || sign == "<=" || sign == ">=";
  if (!below && !above && !equal) refuse(rule, "compares with <, <=, =, >= or >");
  return [=](Found value) {
    const auto number = value ? value->real() : std::nullopt;
    return number && ((below && *number < bound) || (above && *number > bound) ||
                      (equal && *number == bound));
  };
}

Test numeric(JsonView rule) {
  const std::vector<JsonView> parts(rule.begin(), rule.end());
  if (!rule.is(Array) || (parts.size() != 2 && parts.size() != 4)) {
    refuse(rule, R"(needs one or two comparisons, such as [">", 1, "<=", 2])");
  }
  std::vector<Test> bounds;
  for (std::size_t i = 0; i < parts.size(); i += 2) {
    const auto bound = parts[i + 1].real();
    if (!bound) refuse(rule, "needs a number after each comparison");
    bounds.push_back(comparison(rule, parts[i].text(), *bound));
  }
  return all_of(std::move(bounds));
}

template <class Compile>
Test one_or_any_of(JsonView operand, const Compile& compile) {
  if (operand.is(Array)) return any_of(compile_each(operand, compile));
  return compile(operand);
}

Test excluded_by(JsonView rule) {
  if (rule.is(Object) && rule.size() == 1 && is_text_operator((*rule.begin()).key())) {
    const JsonView inner = *rule.begin();
    return one_or_any_of(inner, [&](JsonView operand) { return text_test(inner, operand); });
  }
  return one_or_any_of(rule, [&](JsonView operand) {
    if (!is_leaf(operand)) refuse(rule, "needs a value, a list of values or a rule for text");
    return literal(operand);
  });
}

Test operation(JsonView rule) {
  const std::string_view name = rule.key();
  if (is_text_operator(name)) return text_test(rule, rule);
  if (name == "numeric") return numeric(rule);
  if (name == "anything-but") {
    return
        [excluded = excluded_by(rule)](Found value) { return is_leaf(value) && !excluded(value); };
  }
  if (name != "exists") refuse(rule, "is not a known operator");
  if (!rule.is(Boolean)) refuse(rule, "needs true or false");
  return [wanted = rule.is_true()](Found value) { return is_leaf(value) == wanted; };
}

// An array in the record matches if any of its elements does; an empty one counts as absent.
Test through_arrays(Test test) {
  return [test = std::move(test)](Found value) {
    if (!value || !value->is(Array)) return test(value);
    return value->empty() ? test(std::nullopt) : std::ranges::any_of(*value, std::cref(test));
  };
}

// Unlike JsonView::find, this tells null from absent.
Found member_named(Found object, std::string_view name) {
  if (!object || !object->is(Object)) return std::nullopt;
  const auto found = std::ranges::find(*object, name, &JsonView::key);
  return found == object->end() ? std::nullopt : Found(*found);
}

Test object_test(JsonView pattern);

Test alternatives(JsonView list) {
  return any_of(compile_each(list, [&](JsonView entry) {
    if (list.key() == "$or") {
      if (!entry.is(Object) || entry.empty()) refuse(list, "needs a list of patterns");
      return object_test(entry);
    }
    if (is_leaf(entry)) return literal(entry);
    if (!entry.is(Object) || entry.size() != 1) {
      refuse(list, "may list only values, and objects with one operator");
    }
    return operation(*entry.begin());
  }));
}

Test member_test(JsonView member) {
  if (is_leaf(member)) refuse(member, fmt::format("needs a list, such as [{}]", json_text(member)));
  if (member.key() == "$or") {
    if (!member.is(Array)) refuse(member, "needs a list of patterns");
    return alternatives(member);
  }
  Test test = through_arrays(member.is(Array) ? alternatives(member) : object_test(member));
  return [name = std::string(member.key()), test = std::move(test)](Found object) {
    return test(member_named(object, name));
  };
}

Test object_test(JsonView pattern) { return all_of(compile_each(pattern, member_test)); }

}  // namespace

FilterPattern::FilterPattern(std::string_view json) {
  const auto pattern = parse_if_json(json);
  if (!pattern || !pattern->root().is(Object)) {
    throw std::invalid_argument(R"(it must be a JSON object, such as {"eventName":["INSERT"]})");
  }
  test_ = pattern->root().empty() ? all_of({}) : object_test(pattern->root());
}

}  // namespace freshet::client
