#include <stdexcept>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "client/sdk/json.hpp"
#include "client/trigger/filter_pattern.hpp"
#include "fuzz/target.hpp"

namespace freshet::fuzz {
namespace {

// A pattern and a record, with a tab between them.
bool check(std::string_view input) try {
  const std::size_t tab = input.find('\t');
  const std::string_view pattern = input.substr(0, tab);
  const std::string_view record = input.substr(tab + 1);
  const auto plain = client::parse_json(record);
  if (!plain) return false;
  const bool matches = client::FilterPattern(pattern).matches(*plain);
  if (!plain->is_object()) return false;

  const client::Json nested{{"a", client::Json::array({*plain})}};
  const client::FilterPattern either(
      fmt::format(R"({{"$or": [{{"b": [1]}}, {{"a": {}}}]}})", pattern));
  require(either.matches(nested) == matches, "a pattern means the same within another");
  return true;
} catch (const std::invalid_argument&) {
  return false;
}

const Registration registration("filter", check);

}  // namespace
}  // namespace freshet::fuzz
