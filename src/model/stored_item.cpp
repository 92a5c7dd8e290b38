#include "model/stored_item.hpp"

#include "base/packing.hpp"
#include "model/value_json.hpp"

namespace freshet {
namespace {

template <class Read>
auto parse_stored(std::string_view json, const Read& read) try {
  const JsonDocument document(json);
  return read(document.root(), ValueChecks{});
} catch (const std::runtime_error&) {
  // These errors would blame the client, who did not send this text.
  throw UnreadableItem();
}

}  // namespace

StoredItem::StoredItem(const Item& item) {
  const std::size_t size = freshet::size_bytes(item);
  Bytes prefix;
  prefix.reserve(size_width + size + 16 * item.size());
  pack(prefix, static_cast<std::uint32_t>(size));
  JsonWriter out(std::move(prefix));
  write_item(out, item);
  row_ = std::move(out).take();
}

std::size_t StoredItem::size_bytes() const { return Unpacker(row_).take<std::uint32_t>(); }

Item StoredItem::parse() const { return parse_stored(json(), read_item); }

Value parse_stored_value(std::string_view json) { return parse_stored(json, read_value); }

std::string stored_name(std::string_view name) {
  JsonWriter out;
  out.string(name);
  return std::move(out).take();
}

}  // namespace freshet
