#include "postgres/bytea.hpp"

namespace freshet::postgres {

void append_bytea(std::string& sql, std::string_view bytes) {
  sql.append("'\\x").append(to_hex(bytes)).append("'");
}

// Boost's unhex branches on every digit to check it. The server's digits need no check, and
// skipping it earns its place on the benchmark's row "Query of 100 items, on PostgreSQL".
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
