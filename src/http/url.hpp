#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace freshet::http {

// An http or https URL.
struct Url {
  bool secure = false;
  // In lower case; an IPv6 address has no brackets.
  std::string host;
  std::uint16_t port = 80;
  // The path and query.
  std::string target = "/";

  // Nullopt for anything else, and for a URL that holds a user or password.
  static std::optional<Url> parse(std::string_view text);

  // The value of a Host header: the host, and the port unless it is the scheme's default.
  std::string authority() const;
  // The scheme and authority.
  std::string origin() const;
  bool operator==(const Url&) const = default;
};

// Returns the text unchanged if it holds a '%' that starts no escape.
std::string percent_decoded(std::string_view text);
// Escapes all but letters, digits, "-._~" and the characters in `keep`.
std::string percent_encoded(std::string_view text, const char* keep = "");

}  // namespace freshet::http
