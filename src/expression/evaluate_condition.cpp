#include <algorithm>
#include <cstring>
#include <functional>
#include <span>

#include "base/invariant.hpp"
#include "base/overloaded.hpp"
#include "base/unicode.hpp"
#include "expression/evaluate.hpp"
#include "expression/lazy_item.hpp"
#include "model/value_rules.hpp"

namespace freshet::expression {
namespace {

std::optional<std::size_t> length_of(const Value& value) {
  using Length = std::optional<std::size_t>;
  return std::visit(
      Overloaded{[](const std::string& text) -> Length { return utf16_length(text); },
                 [](const Binary& binary) -> Length { return binary.bytes.size(); },
                 [](const List& list) -> Length { return list.size(); },
                 [](const Map& map) -> Length { return map.size(); },
                 []<class Member>(const Set<Member>& set) -> Length { return set.members.size(); },
                 [](const auto&) -> Length { return std::nullopt; }},
      value.variant());
}

// Gives the value at a path of the item, or null.
using Finder = std::function<const Value*(const Path&)>;

// An operand's value, if it has one. It points into the item or the tree, unless size() computed
// it.
class Resolved {
 public:
  Resolved(const Operand& operand, const Finder& find) {
    if (const auto* path = std::get_if<Path>(&operand.node)) {
      borrowed_ = find(*path);
    } else if (const auto* call = std::get_if<Operand::Call>(&operand.node)) {
      FRESHET_INVARIANT(call->function == Operand::Function::Size);
      const Resolved argument(call->arguments.front(), find);
      if (const auto length = argument.get() ? length_of(*argument.get()) : std::nullopt) {
        computed_.emplace(Number::of(static_cast<std::int64_t>(*length)));
      }
    } else {
      borrowed_ = &std::get<Value>(operand.node);
    }
  }

  const Value* get() const { return computed_ ? &*computed_ : borrowed_; }

 private:
  const Value* borrowed_ = nullptr;
  std::optional<Value> computed_;
};

bool equal(const Value& left, const Value& right) { return left == right; }
bool less(const Value& left, const Value& right) { return std::is_lt(compare(left, right)); }
bool at_most(const Value& left, const Value& right) { return std::is_lteq(compare(left, right)); }
bool greater(const Value& left, const Value& right) { return std::is_gt(compare(left, right)); }
bool at_least(const Value& left, const Value& right) { return std::is_gteq(compare(left, right)); }

bool has_type(const Value& value, const Value& type) {
  const auto* name = type.as<std::string>();
  return name && *name == name_of(value.type());
}

bool begins_with(const Value& value, const Value& prefix) {
  const auto bytes = bytes_of(value);
  return bytes && value.type() == prefix.type() && bytes->starts_with(*bytes_of(prefix));
}

template <class Member>
bool has_member(const Value& value, const Value& wanted) {
  const auto* set = value.as<Set<Member>>();
  const auto* member = wanted.as<Member>();
  return set && member && std::binary_search(set->members.begin(), set->members.end(), *member);
}

bool contains(const Value& whole, const Value& part) {
  if (const auto* list = whole.as<List>()) return std::ranges::find(*list, part) != list->end();
  if (const auto bytes = bytes_of(whole); bytes && whole.type() == part.type()) {
    // Unlike string_view::find, memmem takes linear time whatever the text.
    const std::string_view wanted = *bytes_of(part);
    return memmem(bytes->data(), bytes->size(), wanted.data(), wanted.size()) != nullptr;
  }
  return has_member<std::string>(whole, part) || has_member<Number>(whole, part) ||
         has_member<Binary>(whole, part);
}

bool passes(Condition::Kind kind, std::span<const Operand> operands, const Finder& find) {
  const Resolved subject(operands.front(), find);
  // A test fails if either of its operands is absent.
  const auto is = [&](bool (*related)(const Value&, const Value&), const Operand& operand) {
    const Resolved other(operand, find);
    return subject.get() && other.get() && related(*subject.get(), *other.get());
  };

  switch (kind) {
    using enum Condition::Kind;
    case Equal:
    case In:
      return std::ranges::any_of(operands.subspan(1),
                                 [&](const Operand& operand) { return is(equal, operand); });
    case NotEqual:
      return !is(equal, operands[1]);
    case Less:
      return is(less, operands[1]);
    case LessOrEqual:
      return is(at_most, operands[1]);
    case Greater:
      return is(greater, operands[1]);
    case GreaterOrEqual:
      return is(at_least, operands[1]);
    case Between:
      return is(at_least, operands[1]) && is(at_most, operands[2]);
    case Exists:
      return subject.get() != nullptr;
    case NotExists:
      return subject.get() == nullptr;
    case HasType:
      return is(has_type, operands[1]);
    case BeginsWith:
      return is(begins_with, operands[1]);
    case Contains:
      return is(contains, operands[1]);
    default:
      invariant_broken("only And, Or and Not have no operands", __FILE__, __LINE__);
  }
}

void collect_paths(const Operand& operand, std::vector<const Path*>& paths) {
  if (const auto* path = std::get_if<Path>(&operand.node)) {
    paths.push_back(path);
  } else if (const auto* call = std::get_if<Operand::Call>(&operand.node)) {
    for (const Operand& argument : call->arguments) collect_paths(argument, paths);
  }
}

void collect_paths(const Condition& condition, std::vector<const Path*>& paths) {
  for (const Operand& operand : condition.operands) collect_paths(operand, paths);
  for (const Condition& child : condition.children) collect_paths(child, paths);
}

bool meets(const Condition& condition, const Finder& find) {
  const auto holds = [&](const Condition& child) { return meets(child, find); };
  switch (condition.kind) {
    case Condition::Kind::And:
      return std::ranges::all_of(condition.children, holds);
    case Condition::Kind::Or:
      return std::ranges::any_of(condition.children, holds);
    case Condition::Kind::Not:
      return !holds(condition.children.front());
    default:
      return passes(condition.kind, condition.operands, find);
  }
}

}  // namespace

bool matches(const Condition& condition, const Item& item) {
  return meets(condition, [&](const Path& path) { return value_at(item, path); });
}

bool matches(const Condition& condition, const StoredItem& item) {
  LazyItem lazy(item);
  return meets(condition, [&](const Path& path) { return lazy.value_at(path); });
}

std::vector<const Path*> paths_of(const Condition& condition) {
  std::vector<const Path*> paths;
  collect_paths(condition, paths);
  return paths;
}

std::vector<std::string_view> attributes_of(const Condition& condition) {
  std::vector<std::string_view> names;
  for (const Path* path : paths_of(condition)) names.emplace_back(path->attribute);
  return names;
}

}  // namespace freshet::expression
