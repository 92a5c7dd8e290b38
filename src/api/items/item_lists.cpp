#include "api/items/item_lists.hpp"

namespace freshet::api {

void write_items(JsonWriter& out, std::span<const StoredItem> items) {
  // Leaves room for the counts and the key that usually follow.
  std::size_t bytes = 512;
  for (const StoredItem& item : items) bytes += item.json().size() + 1;
  out.reserve(bytes);
  out.array("Items", [&] {
    for (const StoredItem& item : items) out.raw(item.json());
  });
}

void write_item_responses(JsonWriter& out, std::span<const engine::ReadOutcome> outcomes) {
  out.array("Responses", [&] {
    for (const engine::ReadOutcome& outcome : outcomes) {
      out.object([&] {
        if (outcome.item && outcome.item->json() != "{}") out.raw("Item", outcome.item->json());
      });
    }
  });
}

}  // namespace freshet::api
