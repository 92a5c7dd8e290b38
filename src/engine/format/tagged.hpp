#pragma once

#include <cstdint>
#include <limits>
#include <string_view>

#include "base/invariant.hpp"
#include "base/packing.hpp"
#include "storage/errors.hpp"

// Fields that say what they are, so that a later release can add more. Each is a byte of tag, two
// bytes of length, and its contents: a number, bytes, or more fields. `Tag` is an enum of one byte.
namespace freshet::engine::tagged {

template <class Tag>
void put_bytes(Bytes& out, Tag tag, std::string_view contents) {
  FRESHET_INVARIANT(contents.size() <= std::numeric_limits<std::uint16_t>::max());
  pack(out, static_cast<std::uint8_t>(tag));
  pack(out, static_cast<std::uint16_t>(contents.size()));
  out += contents;
}

template <class Tag>
void put_number(Bytes& out, Tag tag, std::integral auto number) {
  Bytes contents;
  pack(contents, static_cast<std::int64_t>(number));
  put_bytes(out, tag, contents);
}

// The contents of one field.
struct Field {
  template <std::integral Integer = std::int64_t>
  Integer number() const {
    if (bytes.size() != sizeof(std::int64_t)) throw storage::Damage("a field is not a number");
    return static_cast<Integer>(Unpacker(bytes).take<std::int64_t>());
  }

  std::string_view bytes;
};

// Calls `take(tag, field)` for each field in turn, which returns whether it knows that tag. An
// unknown field is refused, since ignoring it could break a promise that a later release made.
template <class Tag, class Take>
void read_fields(std::string_view fields, const Take& take) {
  constexpr std::size_t header_bytes = 3;
  for (Unpacker in(fields); !in.rest().empty();) {
    if (in.rest().size() < header_bytes) throw storage::Damage("a field is cut short");
    const Tag tag{in.take<std::uint8_t>()};
    const std::size_t length = in.take<std::uint16_t>();
    if (in.rest().size() < length) throw storage::Damage("a field is cut short");
    if (!take(tag, Field{in.take_bytes(length)})) {
      throw storage::Damage("a row has a field that this version of Freshet does not know");
    }
  }
}

}  // namespace freshet::engine::tagged
