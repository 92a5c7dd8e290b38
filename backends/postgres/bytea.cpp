#include "postgres/bytea.hpp"

#include <algorithm>
#include <cstddef>

namespace freshet::postgres {
namespace {

// The escape format writes such a byte as a backslash and three octal digits.
constexpr auto needs_escape = [](unsigned char byte) {
  return byte < ' ' || byte > '~' || byte == '\'' || byte == '\\';
};

void append_escaped(std::string& sql, std::string_view bytes, std::size_t escapes) {
  const auto digit = [](int bits) { return static_cast<char>('0' + (bits & 7)); };
  for (; escapes > 0; --escapes) {
    const std::size_t plain = std::ranges::find_if(bytes, needs_escape) - bytes.begin();
    const unsigned char byte = bytes[plain];
    sql += bytes.substr(0, plain);
    sql += {'\\', digit(byte >> 6), digit(byte >> 3), digit(byte)};
    bytes.remove_prefix(plain + 1);
  }
  sql += bytes;
}

}  // namespace

void append_bytea(std::string& sql, std::string_view bytes) {
  const std::size_t escapes = std::ranges::count_if(bytes, needs_escape);
  sql += '\'';
  if (3 * escapes <= bytes.size()) {
    append_escaped(sql, bytes, escapes);
  } else {
    sql += "\\x";
    sql += to_hex(bytes);
  }
  sql += '\'';
}

// Boost's unhex branches on every digit to check it. The server's digits need no check.
Bytes from_bytea(std::string_view field) {
  const auto value_of = [](char digit) { return (digit & 0xF) + 9 * (digit >> 6); };
  const std::string_view digits = field.substr(2);
  Bytes bytes(digits.size() / 2, '\0');
  for (const char* pair = digits.data(); char& byte : bytes) {
    byte = static_cast<char>(value_of(pair[0]) << 4 | value_of(pair[1]));
    pair += 2;
  }
  return bytes;
}

}  // namespace freshet::postgres
