#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "base/time.hpp"

namespace freshet {

// A number and one of ms, s, m, h, d, such as "250ms" or "1.5h"; at most 100 years.
std::optional<Duration> parse_duration(std::string_view text);

// A number and one of B, KB, MB, GB (powers of 1024), such as "16MB"; at most 1024 GB.
std::optional<std::size_t> parse_size(std::string_view text);

}  // namespace freshet
