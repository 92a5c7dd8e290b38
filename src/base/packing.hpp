#pragma once

#include <concepts>
#include <cstdint>
#include <stdexcept>
#include <string_view>

#include "base/codec.hpp"

namespace freshet {

// Big-endian, so that byte order is numeric order for numbers that are not negative.
template <std::integral Integer>
void pack(Bytes& out, Integer value) {
  for (int shift = 8 * (sizeof value - 1); shift >= 0; shift -= 8) {
    out += static_cast<char>(static_cast<std::uint64_t>(value) >> shift);
  }
}

inline void pack_sized(Bytes& out, std::string_view bytes) {
  pack(out, static_cast<std::uint32_t>(bytes.size()));
  out += bytes;
}

// Reads back what was packed. Throws std::out_of_range if the bytes run out.
class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

  template <std::integral Integer>
  Integer take() {
    std::uint64_t value = 0;
    for (const unsigned char byte : take_bytes(sizeof(Integer))) value = value << 8 | byte;
    return static_cast<Integer>(value);
  }

  std::string_view take_sized() { return take_bytes(take<std::uint32_t>()); }

  std::string_view take_bytes(std::size_t count) {
    if (count > rest_.size()) throw std::out_of_range("packed bytes end early");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

}  // namespace freshet
