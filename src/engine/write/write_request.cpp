#include "engine/write/write_request.hpp"

namespace freshet::engine {
namespace {

// The checks come first, since a number such as 1E125 takes far more room as JSON.
StoredItem checked_and_stored(const Item& item) {
  check_nesting(item);
  if (size_bytes(item) > StoredItem::max_size_bytes) {
    throw validation_error("Item size has exceeded the maximum allowed size");
  }
  return StoredItem(item);
}

}  // namespace

Put::Put(Item whole) : item(std::move(whole)), stored(checked_and_stored(item)) {}

}  // namespace freshet::engine
