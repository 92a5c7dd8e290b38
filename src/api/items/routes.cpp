#include "api/routes.hpp"

#include <array>

#include "api/items/operations.hpp"

namespace freshet::api {

std::span<const Route> item_routes() {
  static constexpr auto routes = std::to_array<Route>({
      {"GetItem", get_item, Work::KeyRead},
      {"PutItem", put_item, Work::Brief},
      {"UpdateItem", update_item, Work::Brief},
      {"DeleteItem", delete_item, Work::Brief},
      {"Query", query, Work::PartitionRead},
      {"Scan", scan, Work::LongRead},
      {"BatchGetItem", batch_get_item, Work::LargeRead},
      {"BatchWriteItem", batch_write_item, Work::Brief},
      {"TransactGetItems", transact_get_items, Work::LargeRead},
      {"TransactWriteItems", transact_write_items, Work::Brief},
  });
  return routes;
}

}  // namespace freshet::api
