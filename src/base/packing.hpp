#pragma once

#include <concepts>
#include <cstdint>
#include <stdexcept>
#include <string_view>

#include <boost/endian/conversion.hpp>

#include "base/codec.hpp"

namespace freshet {

// Big-endian, so that byte order is numeric order for numbers that are not negative.
template <std::integral Integer>
void pack(Bytes& out, Integer value) {
  const Integer big = boost::endian::native_to_big(value);
  out.append(reinterpret_cast<const char*>(&big), sizeof big);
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
    const auto* big = reinterpret_cast<const unsigned char*>(take_bytes(sizeof(Integer)).data());
    return boost::endian::endian_load<Integer, sizeof(Integer), boost::endian::order::big>(big);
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
