#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

// Letters, digits and case in ASCII, whatever the locale.
namespace freshet {

constexpr char to_upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 32) : c; }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return to_upper(c) >= 'A' && to_upper(c) <= 'Z'; }
constexpr bool is_alphanumeric(char c) { return is_letter(c) || is_digit(c); }

bool equals_ignoring_case(std::string_view a, std::string_view b);
std::string lower_case(std::string_view text);
// The text without the spaces and tabs around it.
std::string_view trimmed(std::string_view text);

// Nullopt unless all of the text is one number that fits the type. An integer may take a base.
template <class Arithmetic>
std::optional<Arithmetic> parse_whole(std::string_view text, auto... base) {
  Arithmetic value{};
  const auto [rest, error] =
      std::from_chars(text.data(), text.data() + text.size(), value, base...);
  return error == std::errc() && rest == text.data() + text.size() ? std::optional(value)
                                                                   : std::nullopt;
}

}  // namespace freshet
