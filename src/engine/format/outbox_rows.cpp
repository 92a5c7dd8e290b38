#include "engine/format/outbox_rows.hpp"

#include "base/packing.hpp"
#include "storage/errors.hpp"

namespace freshet::engine::outbox_rows {

namespace {

using storage::Space;

constexpr char entry_mark = '\0';
constexpr char claim_mark = '\1';

}  // namespace

Stamp stamp_of(Position position, const std::string& region) {
  Stamp stamp;
  pack(stamp, position.micros);
  return stamp + region;
}

Position position_of(const Stamp& stamp) { return {Unpacker(stamp).take<std::int64_t>()}; }

Entry Entry::decode(const storage::Row& row) try {
  Unpacker in(row.value);
  Entry entry{.position = position_in(row.key), .item_key = Bytes(in.take_sized())};
  entry.key = StoredItem::from_row(Bytes(in.take_sized())).parse();
  if (!in.rest().empty()) entry.after = in.rest();
  return entry;
} catch (const std::out_of_range&) {
  throw storage::Damage("an entry of a table's outbox is cut short");
}

storage::RowKey entry(const TableId& table, Position position) {
  Bytes key(1, entry_mark);
  pack(key, position.micros);
  return {Space::Outbox, table.text(), std::move(key)};
}

Bytes encode_entry(std::string_view item_key, const Item& key, const Image& after) {
  Bytes out;
  pack_sized(out, item_key);
  pack_sized(out, StoredItem(key).row());
  if (after) out += item_row(*after.stored());
  return out;
}

storage::Scan entries_of(const TableId& table, std::size_t limit) {
  return {Space::Outbox, table.text(), storage::KeyRange::with_prefix(Bytes(1, entry_mark)), limit};
}

Position position_in(std::string_view entry_key) {
  return {Unpacker(entry_key.substr(1)).take<std::int64_t>()};
}

storage::RowKey claim(const TableId& table, std::string_view item_key) {
  return {Space::Outbox, table.text(), Bytes(1, claim_mark).append(item_key)};
}

storage::Scan claims_on(const TableId& table, const storage::KeyRange& item_keys,
                        std::size_t limit) {
  return {
      Space::Outbox, table.text(), {claim_mark + item_keys.from, claim_mark + item_keys.to}, limit};
}

std::string_view item_key_in(std::string_view claim_key) { return claim_key.substr(1); }

}  // namespace freshet::engine::outbox_rows
