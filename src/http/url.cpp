#include "http/url.hpp"

#include <algorithm>

#include <boost/url/encode.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/pct_string_view.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <fmt/format.h>

#include "base/ascii.hpp"

namespace freshet::http {
namespace {

namespace urls = boost::urls;

constexpr std::uint16_t default_port(bool secure) { return secure ? 443 : 80; }

bool is_visible(unsigned char c) { return c > ' ' && c < 0x7F; }

// Parses a scheme and an authority, with nothing after them.
std::optional<Url> parse_origin(std::string_view text) {
  const auto origin = urls::parse_absolute_uri(text);
  // Boost.URL takes stray text after the port for a path.
  if (!origin || origin->has_userinfo() || !origin->encoded_path().empty()) return std::nullopt;
  const bool secure = origin->scheme_id() == urls::scheme::https;
  if (!secure && origin->scheme_id() != urls::scheme::http) return std::nullopt;

  // The RFC allows more in a name than any real one has, such as the '*' of a would-be wildcard.
  const std::string_view host = origin->encoded_host_address();
  const bool is_host = origin->host_type() == urls::host_type::ipv6 ||
                       (!host.empty() && std::ranges::all_of(host, urls::unreserved_chars));
  const std::uint16_t port = origin->has_port()
                                 ? parse_whole<std::uint16_t>(origin->port()).value_or(0)
                                 : default_port(secure);
  if (!is_host || port == 0) return std::nullopt;
  return Url{.secure = secure, .host = lower_case(host), .port = port};
}

}  // namespace

std::optional<Url> Url::parse(std::string_view text) {
  const std::size_t slashes = text.find("//");
  if (slashes == std::string_view::npos || !std::ranges::all_of(text, is_visible)) {
    return std::nullopt;
  }
  // The target is kept as it was typed: servers accept characters there that the RFC does not.
  text = text.substr(0, text.find('#'));
  const std::string_view origin = text.substr(0, text.find_first_of("/?", slashes + 2));
  const std::string_view target = text.substr(origin.size());
  std::optional<Url> url = parse_origin(origin);
  if (url) url->target = fmt::format("{}{}", target.starts_with('/') ? "" : "/", target);
  return url;
}

std::string Url::authority() const {
  const std::string name = host.find(':') == std::string::npos ? host : '[' + host + ']';
  return port == default_port(secure) ? name : fmt::format("{}:{}", name, port);
}

std::string Url::origin() const { return (secure ? "https://" : "http://") + authority(); }

std::string percent_decoded(std::string_view text) {
  const auto encoded = urls::make_pct_string_view(text);
  return encoded ? encoded->decode() : std::string(text);
}

std::string percent_encoded(std::string_view text, const char* keep) {
  return urls::encode(text, urls::unreserved_chars + urls::grammar::lut_chars(keep));
}

}  // namespace freshet::http
