#pragma once

#include <optional>
#include <string_view>

#include "base/time.hpp"

namespace freshet::http {

// Parses the value of a Date or X-Amz-Date header: "Fri, 02 Jan 2026 03:04:05 GMT" or
// "20260102T030405Z".
std::optional<Instant> parse_date(std::string_view text);

// The time now, as the value of a Date header. It is valid until this thread's next call.
std::string_view current_date();

}  // namespace freshet::http
