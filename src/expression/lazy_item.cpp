#include "expression/lazy_item.hpp"

#include <string>

#include "expression/evaluate.hpp"

namespace freshet::expression {
namespace {

// A search may cross the whole item.
constexpr std::size_t max_searches = 16;
constexpr std::size_t usual_attributes = 16;

// These move the cursor from a value to one of its children, and return whether that exists.
bool enter_member(StoredJsonCursor& cursor, std::string_view name) {
  if (cursor.take_type() != R"({"M":)") return false;
  for (const std::string quoted = stored_name(name); cursor.next_entry(); cursor.take_value()) {
    if (cursor.take_name() == quoted) return true;
  }
  return false;
}

bool enter_element(StoredJsonCursor& cursor, std::size_t position) {
  if (cursor.take_type() != R"({"L":)") return false;
  for (std::size_t at = 0; cursor.next_entry(); cursor.take_value()) {
    if (at++ == position) return true;
  }
  return false;
}

bool enter(StoredJsonCursor& cursor, const Path::Step& step) {
  const auto* name = std::get_if<std::string>(&step);
  return name ? enter_member(cursor, *name) : enter_element(cursor, std::get<std::size_t>(step));
}

}  // namespace

LazyItem::LazyItem(const StoredItem& item) : item_(item) { passed_.reserve(usual_attributes); }

const Value* LazyItem::value_at(const Path& path) {
  // A filter of many paths, or one that names a large value again, parses the item once instead.
  if (++searches_ > max_searches || parsed_bytes_ > item_.json().size() / 2) {
    if (!whole_) whole_ = item_.parse();
    return expression::value_at(*whole_, path);
  }
  std::optional<StoredJsonCursor> cursor = find_attribute(path.attribute);
  if (!cursor) return nullptr;
  for (const Path::Step& step : path.steps) {
    if (!enter(*cursor, step)) return nullptr;
  }
  const std::string_view json = cursor->take_value();
  parsed_bytes_ += json.size();
  return &found_.emplace_front(parse_stored_value(json));
}

std::optional<StoredJsonCursor> LazyItem::find_attribute(std::string_view name) {
  const std::string quoted = stored_name(name);
  for (const Passed& attribute : passed_) {
    if (attribute.quoted_name == quoted) return attribute.value;
  }
  if (has_passed_all_) return std::nullopt;

  StoredJsonCursor cursor = passed_.empty() ? StoredJsonCursor(item_.json()) : passed_.back().value;
  if (!passed_.empty()) cursor.take_value();
  for (; cursor.next_entry(); cursor.take_value()) {
    const std::string_view found = cursor.take_name();
    passed_.push_back({found, cursor});
    if (found == quoted) return cursor;
  }
  has_passed_all_ = true;
  return std::nullopt;
}

}  // namespace freshet::expression
