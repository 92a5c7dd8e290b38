#include "expression/lazy_item.hpp"
#include "fuzz/target.hpp"
#include "model/stored_item.hpp"
#include "support/values.hpp"

namespace freshet::fuzz {
namespace {

bool check(std::string_view input) {
  const Item item = testing::item_from(input);
  const StoredItem stored(item);
  const Item read_back = without_refusal([&] { return stored.parse(); });
  require(read_back == item, "a stored item reads back equal");
  require(StoredItem(read_back) == stored, "equal items are stored alike");
  for (const Attribute& attribute : item) {
    expression::LazyItem lazy(stored);
    const Value* found = lazy.value_at({attribute.name});
    require(found != nullptr && *found == attribute.value, "each attribute can be found unparsed");
  }
  return true;
}

const Registration registration("item", check);

}  // namespace
}  // namespace freshet::fuzz
