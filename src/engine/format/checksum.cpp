#include "engine/format/checksum.hpp"

#include "base/packing.hpp"
#include "engine/format/layout.hpp"

namespace freshet::engine {
namespace {

using storage::Space;

bool has_checksum(Space space, std::string_view scope) {
  const bool is_lock = space == Space::Heads && layout::is_shared_lock(scope);
  return space != Space::Counters && !is_lock;
}

std::uint32_t checksum_of(Space space, std::string_view scope, std::string_view key,
                          std::string_view value) {
  // The lengths keep bytes from passing unnoticed between the scope, the key and the value.
  Bytes header;
  pack(header, static_cast<std::uint8_t>(space));
  pack(header, static_cast<std::uint16_t>(scope.size()));
  pack(header, static_cast<std::uint16_t>(key.size()));
  return crc32_of(value, crc32_of(key, crc32_of(scope, crc32_of(header))));
}

}  // namespace

void append_checksum(const storage::RowKey& row, Bytes& value) {
  if (has_checksum(row.space, row.scope)) {
    pack(value, checksum_of(row.space, row.scope, row.key, value));
  }
}

bool strip_checksum(Space space, std::string_view scope, std::string_view key, Bytes& value) {
  if (!has_checksum(space, scope)) return true;
  if (value.size() < checksum_bytes) return false;

  Unpacker in(value);
  const std::string_view contents = in.take_bytes(value.size() - checksum_bytes);
  if (in.take<std::uint32_t>() != checksum_of(space, scope, key, contents)) return false;
  value.resize(contents.size());
  return true;
}

}  // namespace freshet::engine
