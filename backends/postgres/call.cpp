#include "postgres/call.hpp"

#include <boost/algorithm/hex.hpp>

namespace freshet::postgres {

Call::Call(std::string name, std::function<std::string()> definition)
    : name_(std::move(name)), definition_(std::move(definition)), text_("EXECUTE " + name_) {}

void Call::add_number(std::size_t number) {
  begin_argument();
  text_ += std::to_string(number);
}

void Call::add_bytes(std::string_view bytes) {
  begin_argument();
  write_bytea(bytes);
}

std::string Call::text() && { return std::move(text_) + (has_arguments_ ? ");" : ";"); }

void Call::begin_argument() { text_ += std::exchange(has_arguments_, true) ? ',' : '('; }

void Call::write_bytea(std::string_view bytes) {
  text_ += "'\\x";
  const std::size_t start = text_.size();
  text_.resize(start + 2 * bytes.size());
  boost::algorithm::hex_lower(bytes.begin(), bytes.end(), text_.data() + start);
  text_ += '\'';
}

// Boost's unhex branches on every digit. This has no branch, so the compiler can vectorise it.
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
