#include <fmt/core.h>

#include "client/trigger/filter_pattern.hpp"
#include "fuzz/target.hpp"
#include "model/json_shape.hpp"

namespace freshet::fuzz {
namespace {

// A pattern and a record, with a tab between them.
bool check(std::string_view input) try {
  const std::size_t tab = input.find('\t');
  const std::string_view pattern = input.substr(0, tab);
  const std::string_view record = input.substr(tab + 1);
  const JsonDocument plain = expect_json(record);
  const bool matches = client::FilterPattern(pattern).matches(plain.root());
  if (!plain.root().is(JsonKind::Object)) return false;

  const JsonDocument nested = expect_json(fmt::format(R"({{"a": [{}]}})", record));
  const client::FilterPattern either(
      fmt::format(R"({{"$or": [{{"b": [1]}}, {{"a": {}}}]}})", pattern));
  require(either.matches(nested.root()) == matches, "a pattern means the same within another");
  return true;
} catch (const std::invalid_argument&) {
  return false;
}

const Registration registration("filter", check);

}  // namespace
}  // namespace freshet::fuzz
