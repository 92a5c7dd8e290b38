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

// To go on from earlier bytes, give their CRC as `so_far`.
std::uint32_t crc32_of(std::string_view bytes, std::uint32_t so_far = 0);
Bytes sha256_of(std::string_view bytes);
Bytes md5_of(std::string_view bytes);

Bytes gzip(std::string_view plain);

}  // namespace freshet
