#include "http/date.hpp"

#include <ctime>
#include <string>

#include <fmt/chrono.h>

namespace freshet::http {

std::optional<Instant> parse_date(std::string_view text) {
  const std::string terminated(text);
  // The last is how botocore writes a Date header.
  for (const char* format :
       {"%Y%m%dT%H%M%SZ", "%a, %d %b %Y %H:%M:%S GMT", "%a, %d %b %Y %H:%M:%S -0000"}) {
    std::tm fields{};
    if (strptime(terminated.c_str(), format, &fields) == terminated.c_str() + terminated.size()) {
      return Instant(std::chrono::seconds(timegm(&fields)));
    }
  }
  return std::nullopt;
}

std::string_view current_date() {
  static thread_local std::time_t formatted_at = 0;
  static thread_local std::string date;
  if (const std::time_t now = std::time(nullptr); now != formatted_at) {
    date = fmt::format("{:%a, %d %b %Y %H:%M:%S} GMT", fmt::gmtime(now));
    formatted_at = now;
  }
  return date;
}

}  // namespace freshet::http
