#include "expression/placeholders.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "expression/tokens.hpp"
#include "model/error.hpp"
#include "model/json_shape.hpp"
#include "model/value_json.hpp"
#include "model/value_rules.hpp"

namespace freshet::expression {
namespace {

constexpr std::size_t max_placeholder_bytes = 255;
// AWS counts each placeholder once. Freshet counts each use, since each puts a copy in a tree.
constexpr std::size_t max_substituted_bytes = std::size_t{2} << 20;

void check_placeholder(std::string_view parameter, char sigil, std::string_view key) {
  if (key.size() > max_placeholder_bytes) {
    throw validation_error(
        fmt::format("{} contains invalid key: The expression attribute map contains a key that is "
                    "too long; size of key: {}",
                    parameter, key.size()));
  }
  if (key.size() < 2 || key[0] != sigil || end_of_run(key, 1, is_word_character) < key.size()) {
    throw validation_error(
        fmt::format("{} contains invalid key: Syntax error; key: \"{}\"", parameter, key));
  }
}

Value read_name(JsonView json) {
  const std::string_view name = expect_string(json);
  if (name.empty()) throw validation_error("Empty attribute name");
  check_attribute_name(name);
  return Value(std::string(name));
}

}  // namespace

Placeholders::Placeholders(std::optional<JsonView> names, std::optional<JsonView> values) {
  if (names) names_ = read_entries(names_parameter, '#', *names, read_name);
  if (values) values_ = read_entries(values_parameter, ':', *values, read_value);
}

Placeholders::Entries Placeholders::read_entries(std::string_view parameter, char sigil,
                                                 JsonView map, Value (*read)(JsonView)) {
  const std::vector<JsonView> members = expect_members(map);
  if (members.empty()) throw validation_error(fmt::format("{} must not be empty", parameter));
  for (const JsonView member : members) check_placeholder(parameter, sigil, member.key());

  Entries entries;
  entries.reserve(members.size());
  for (const JsonView member : members) {
    try {
      entries.push_back({member.key(), read(member)});
    } catch (const ApiError& error) {
      if (error.code() != ErrorCode::Validation) throw;
      throw validation_error(fmt::format("{} contains invalid value: {} for key {}", parameter,
                                         error.message(), member.key()));
    }
  }
  return entries;
}

const std::string* Placeholders::use_name(std::string_view placeholder) {
  const Value* name = use(names_, placeholder);
  return name ? name->as<std::string>() : nullptr;
}

const Value* Placeholders::use_value(std::string_view placeholder) {
  return use(values_, placeholder);
}

const Value* Placeholders::use(Entries& entries, std::string_view placeholder) {
  const auto entry = std::ranges::lower_bound(entries, placeholder, {}, &Entry::placeholder);
  if (entry == entries.end() || entry->placeholder != placeholder) return nullptr;
  entry->used = true;
  substituted_bytes_ += size_bytes(entry->meaning);
  if (substituted_bytes_ > max_substituted_bytes) {
    throw validation_error(fmt::format("Combined size of {} and {} exceeds max size of 2 MB",
                                       names_parameter, values_parameter));
  }
  return &entry->meaning;
}

void Placeholders::check_all_used() const {
  check_used(names_parameter, names_);
  check_used(values_parameter, values_);
}

void Placeholders::check_used(std::string_view parameter, const Entries& entries) {
  std::string unused;
  for (const Entry& entry : entries) {
    if (!entry.used) unused.append(unused.empty() ? "" : ", ").append(entry.placeholder);
  }
  if (unused.empty()) return;
  throw validation_error(
      fmt::format("Value provided in {} unused in expressions: keys: {{{}}}", parameter, unused));
}

}  // namespace freshet::expression
