#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace freshet {

// Any bytes, not necessarily text.
using Bytes = std::string;

std::string to_hex(std::string_view bytes);
std::string to_base64(std::string_view bytes);
// Nullopt unless the text is padded base64.
std::optional<Bytes> from_base64(std::string_view text);

std::uint32_t crc32_of(std::string_view bytes);
Bytes sha256_of(std::string_view bytes);

}  // namespace freshet
