#include "engine/write/expiry_index.hpp"

#include <cmath>

#include "engine/format/layout.hpp"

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

void stage_expiry_entry(Transaction& txn, LockedTable& locked, std::string_view item_key,
                        const Image& before, const Image& after) {
  const Table& table = locked.table();
  const std::optional<Instant> was = expiry_of(table, before.item());
  const std::optional<Instant> due = expiry_of(table, after.item());
  if (was == due) return;
  if (was) txn.erase(layout::expiry(table.id, table.expiry_index.value(), *was, item_key));
  if (due && *due > txn.real_now() - oldest_believable) {
    txn.put(layout::expiry(table.id, table.expiry_index.value(), *due, item_key), "");
    locked.head.bring_forward(Deadline::Expiry, *due);
  }
}

}  // namespace freshet::engine
