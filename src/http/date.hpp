#pragma once

#include <optional>
#include <string_view>

#include "base/time.hpp"

namespace freshet::http {

// The value of a Date or X-Amz-Date header: "Fri, 02 Jan 2026 03:04:05 GMT" or "20260102T030405Z".
std::optional<Instant> parse_date(std::string_view);

}  // namespace freshet::http
