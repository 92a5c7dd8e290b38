#include "engine/format/item_row.hpp"

#include "engine/format/checksum.hpp"
#include "engine/format/tagged.hpp"

namespace freshet::engine {
namespace {

enum class ItemTag : std::uint8_t { ChangedAt = 1 };

using FieldsLength = std::uint16_t;

std::string_view item_fields(std::string_view row) {
  // The least that a StoredItem can be: its size, and {}.
  constexpr std::size_t least_item_bytes = 6;
  if (row.size() >= least_item_bytes + sizeof(FieldsLength)) {
    const std::size_t end = row.size() - sizeof(FieldsLength);
    const std::size_t length = Unpacker(row.substr(end)).take<FieldsLength>();
    if (length <= end - least_item_bytes) return row.substr(end - length, length);
  }
  throw storage::Damage("an item's row is cut short");
}

}  // namespace

Bytes item_row(const StoredItem& item, std::optional<Position> changed_at) {
  Bytes fields;
  if (changed_at) tagged::put_number(fields, ItemTag::ChangedAt, changed_at->micros);

  Bytes row;
  row.reserve(item.row().size() + fields.size() + sizeof(FieldsLength) + checksum_bytes);
  row.append(item.row()).append(fields);
  pack(row, static_cast<FieldsLength>(fields.size()));
  return row;
}

StoredItem item_in(Bytes row) {
  row.resize(row.size() - item_fields(row).size() - sizeof(FieldsLength));
  return StoredItem::from_row(std::move(row));
}

std::optional<Position> last_change_in(std::string_view row) {
  std::optional<Position> changed_at;
  tagged::read_fields<ItemTag>(item_fields(row), [&](ItemTag tag, tagged::Field field) {
    if (tag == ItemTag::ChangedAt) changed_at = Position{field.number()};
    return tag == ItemTag::ChangedAt;
  });
  return changed_at;
}

}  // namespace freshet::engine
