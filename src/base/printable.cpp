#include "base/printable.hpp"

#include <boost/nowide/utf/utf.hpp>
#include <fmt/format.h>

namespace freshet {
namespace {

namespace utf = boost::nowide::utf;

bool is_control(utf::code_point c) {
  const bool steers_layout = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
  return c < 0x20 || (c >= 0x7F && c <= 0x9F) || steers_layout;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string safe;
  safe.reserve(text.size());
  const char* const end = text.data() + text.size();
  for (const char* at = text.data(); at != end;) {
    const char* const begin = at;
    const utf::code_point c = utf::utf_traits<char>::decode(at, end);
    if (!utf::is_valid_codepoint(c)) {
      safe += "\uFFFD";
      at = begin + 1;
    } else if (is_control(c)) {
      safe += fmt::format("\\u{:04x}", c);
    } else {
      safe.append(begin, at);
    }
  }
  return safe;
}

}  // namespace freshet
