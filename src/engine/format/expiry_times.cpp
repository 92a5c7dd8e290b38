#include "engine/format/expiry_times.hpp"

#include <cmath>

namespace freshet::engine {
namespace {

// AWS takes a time this far in the past for a mistake, or for 0 meaning "never", and keeps the
// item.
constexpr auto oldest_believable = std::chrono::years(5);

// Later times never fall due, since the clock stops at 2200. Times given in milliseconds are among
// them.
constexpr double never_seconds = 1e11;

}  // namespace

std::optional<Instant> expiry_of(const Table& table, const Item& item) {
  if (!table.spec.expiry_attribute) return std::nullopt;
  const Value* value = item.find(*table.spec.expiry_attribute);
  const Number* number = value == nullptr ? nullptr : value->as<Number>();
  if (number == nullptr || number->negative()) return std::nullopt;
  const double seconds = number->approximate();
  return seconds < never_seconds ? std::optional(instant_at(std::llround(seconds * 1e6)))
                                 : std::nullopt;
}

bool is_believable(Instant due, Instant real_now) { return due > real_now - oldest_believable; }

}  // namespace freshet::engine
