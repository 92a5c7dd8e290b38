#include "model/attribute_sieve.hpp"

#include <algorithm>

#include "base/json_writer.hpp"

namespace freshet {
namespace {

// Each of these takes the offset at which something begins in stored JSON, and returns the offset
// after it.

std::size_t end_of_string(std::string_view json, std::size_t at) {
  for (;;) {
    at = json.find('"', at + 1);
    if (at == std::string_view::npos) throw UnreadableItem();
    const std::size_t backslashes = at - 1 - json.find_last_not_of('\\', at - 1);
    if (backslashes % 2 == 0) return at + 1;
  }
}

std::size_t end_of_object(std::string_view json, std::size_t at) {
  std::size_t depth = 0;
  do {
    const char next = json.at(at);
    if (next == '{') ++depth;
    if (next == '}') --depth;
    at = next == '"' ? end_of_string(json, at) : at + 1;
  } while (depth != 0);
  return at;
}

}  // namespace

AttributeSieve::AttributeSieve(std::span<const std::string_view> names) {
  quoted_names_.reserve(names.size());
  for (const std::string_view name : names) {
    JsonWriter out;
    out.string(name);
    quoted_names_.push_back(std::move(out).take());
  }
  std::ranges::sort(quoted_names_);
  quoted_names_.erase(std::ranges::unique(quoted_names_).begin(), quoted_names_.end());
}

Item AttributeSieve::sift(const StoredItem& item) const {
  const std::string_view json = item.json();
  const std::string kept = json_object([&](JsonWriter& out) {
    // Each member is `"name":{...}`, followed by a comma or the item's closing brace.
    std::size_t missing = quoted_names_.size();
    for (std::size_t begin = 1; missing != 0 && begin + 1 < json.size();) {
      const std::size_t colon = end_of_string(json, begin);
      const std::size_t end = end_of_object(json, colon + 1);
      if (std::ranges::binary_search(quoted_names_, json.substr(begin, colon - begin),
                                     std::less())) {
        out.raw(json.substr(begin, end - begin));
        --missing;
      }
      begin = end + 1;
    }
  });
  return parse_stored_item(kept);
}

}  // namespace freshet
