#include "base/quantity.hpp"

#include <cmath>
#include <cstdlib>
#include <initializer_list>
#include <string>

#include "base/ascii.hpp"

namespace freshet {
namespace {

struct Unit {
  std::string_view suffix;
  double scale;
};

std::optional<std::int64_t> parse_scaled(std::string_view text, std::initializer_list<Unit> units,
                                         double most) {
  if (text.empty() || !is_digit(text.front())) return std::nullopt;
  // macOS has no from_chars for a double before version 26.
  const std::string number(text.substr(0, text.find_first_not_of("0123456789.")));
  char* end = nullptr;
  const double amount = std::strtod(number.c_str(), &end);
  for (const Unit& unit : units) {
    if (unit.suffix == text.substr(end - number.c_str()) && amount * unit.scale <= most) {
      return std::llround(amount * unit.scale);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Duration> parse_duration(std::string_view text) {
  constexpr double day = 86'400e6;
  const auto micros = parse_scaled(
      text, {{"ms", 1e3}, {"s", 1e6}, {"m", 60e6}, {"h", 3'600e6}, {"d", day}}, 36'525 * day);
  return micros ? std::optional(Duration(*micros)) : std::nullopt;
}

std::optional<std::size_t> parse_size(std::string_view text) {
  return parse_scaled(text, {{"B", 1}, {"KB", 0x1p10}, {"MB", 0x1p20}, {"GB", 0x1p30}}, 0x1p40);
}

}  // namespace freshet
