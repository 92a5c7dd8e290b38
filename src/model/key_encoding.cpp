#include "model/key_encoding.hpp"

#include "base/invariant.hpp"
#include "model/value_rules.hpp"

namespace freshet {
namespace {

using namespace std::string_view_literals;

// A string's terminator must sort below every byte, so a zero within it is escaped to sort higher.
constexpr std::string_view escaped_zero = "\x00\xFF"sv;
constexpr std::string_view end_of_bytes = "\x00\x01"sv;

// Writes a byte for the sign, then the exponent, then the digits. For a negative number the last
// two are inverted, so that a greater magnitude sorts lower.
void append_number(Bytes& key, const Number& number) {
  constexpr char negative = 1;
  constexpr char zero = 2;
  constexpr char positive = 3;
  // DynamoDB's numbers have exactly 256 exponents, so this makes each fit a byte.
  constexpr int exponent_bias = 129;

  if (number.digits().empty()) {
    key += zero;
    return;
  }
  key += number.negative() ? negative : positive;
  const auto append = [&](int byte) { key += static_cast<char>(number.negative() ? ~byte : byte); };
  append(number.exponent() + exponent_bias);
  for (const char digit : number.digits()) append(digit);
  append(0);
}

}  // namespace

void append_ordered(Bytes& key, const Value& value) {
  if (const auto* number = value.as<Number>()) {
    append_number(key, *number);
  } else {
    append_ordered_prefix(key, value);
    key += end_of_bytes;
  }
}

void append_ordered_prefix(Bytes& key, const Value& prefix) {
  const std::optional<std::string_view> bytes = bytes_of(prefix);
  FRESHET_INVARIANT(bytes.has_value());
  std::string_view rest = *bytes;
  for (std::size_t zero = rest.find('\0'); zero != std::string_view::npos; zero = rest.find('\0')) {
    key.append(rest.substr(0, zero)).append(escaped_zero);
    rest.remove_prefix(zero + 1);
  }
  key += rest;
}

}  // namespace freshet
