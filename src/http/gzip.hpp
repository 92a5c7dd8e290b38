#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "http/message.hpp"

namespace freshet::http {

std::string gzip(std::string_view plain);

// The size that the data claims to inflate to. gunzip() holds it to that.
std::size_t gunzipped_size(std::string_view compressed);
// Nullopt unless this is one whole gzip member of at most `max_bytes` when inflated.
std::optional<std::string> gunzip(std::string_view compressed, std::size_t max_bytes);

// By Content-Encoding.
bool is_gzipped(const Fields& fields);
// By Accept-Encoding.
bool accepts_gzip(const Fields& fields);

}  // namespace freshet::http
