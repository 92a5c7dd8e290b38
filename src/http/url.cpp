#include "http/url.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "base/ascii.hpp"
#include "http/message.hpp"

namespace freshet::http {
namespace {

constexpr std::uint16_t default_port(bool secure) { return secure ? 443 : 80; }

bool is_unreserved(unsigned char c) {
  return std::isalnum(c) || c == '-' || c == '.' || c == '_' || c == '~';
}

// Removes and returns the host at the start of an authority; empty if there is no valid one.
std::string_view take_host(std::string_view& authority) {
  if (!authority.starts_with('[')) {
    const std::string_view name = authority.substr(0, authority.find(':'));
    authority.remove_prefix(name.size());
    return std::ranges::all_of(name, is_unreserved) ? name : "";
  }
  const std::size_t close = authority.find_first_not_of("0123456789abcdefABCDEF:.", 1);
  if (close == std::string_view::npos || authority[close] != ']') return "";
  const std::string_view address = authority.substr(1, close - 1);
  authority.remove_prefix(close + 1);
  return address;
}

}  // namespace

std::optional<Url> Url::parse(std::string_view text) {
  const std::size_t scheme_end = text.find("://");
  const bool is_printable =
      std::ranges::all_of(text, [](unsigned char c) { return c > ' ' && c < 0x7F; });
  if (scheme_end == std::string_view::npos || !is_printable) return std::nullopt;
  const std::string_view scheme = text.substr(0, scheme_end);
  Url url{.secure = equals_ignoring_case(scheme, "https")};
  if (!url.secure && !equals_ignoring_case(scheme, "http")) return std::nullopt;

  text.remove_prefix(scheme_end + 3);
  text = text.substr(0, text.find('#'));
  std::string_view authority = text.substr(0, text.find_first_of("/?"));
  text.remove_prefix(authority.size());
  url.target = fmt::format("{}{}", text.starts_with('/') ? "" : "/", text);

  url.host = lower_case(take_host(authority));
  url.port = default_port(url.secure);
  if (!authority.empty()) {
    if (!authority.starts_with(':')) return std::nullopt;
    url.port = parse_whole<std::uint16_t>(authority.substr(1)).value_or(0);
  }
  if (url.host.empty() || url.port == 0) return std::nullopt;
  return url;
}

std::string Url::authority() const {
  const std::string name = host.find(':') == std::string::npos ? host : '[' + host + ']';
  return port == default_port(secure) ? name : fmt::format("{}:{}", name, port);
}

std::string Url::origin() const { return (secure ? "https://" : "http://") + authority(); }

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  while (!text.empty()) {
    const auto escaped = text.size() >= 3 && text.front() == '%'
                             ? parse_whole<unsigned char>(text.substr(1, 2), 16)
                             : std::nullopt;
    decoded += escaped ? static_cast<char>(*escaped) : text.front();
    text.remove_prefix(escaped ? 3 : 1);
  }
  return decoded;
}

std::string percent_encoded(std::string_view text, std::string_view keep) {
  std::string encoded;
  for (const char c : text) {
    if (is_unreserved(c) || keep.find(c) != std::string_view::npos) {
      encoded += c;
    } else {
      encoded += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return encoded;
}

}  // namespace freshet::http
