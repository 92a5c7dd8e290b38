#pragma once

#include <optional>
#include <string_view>

#include "base/codec.hpp"
#include "base/time.hpp"
#include "storage/space.hpp"

namespace freshet::engine {

// Gives a value of format 1 as format 2 stores it, but for the checksum. Nullopt if it is not well
// formed, which is all that can be known of a value that had no checksum.
std::optional<Bytes> from_format_1(storage::Space space, std::string_view value, Instant now);

}  // namespace freshet::engine
