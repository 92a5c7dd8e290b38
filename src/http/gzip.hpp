#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "http/message.hpp"

namespace freshet::http {

// The size that the data claims to inflate to. gunzip() holds it to that.
std::size_t gunzipped_size(std::string_view compressed);
// Nullopt unless this is one whole gzip member of at most `max_bytes` when inflated.
std::optional<std::string> gunzip(std::string_view compressed, std::size_t max_bytes);

// Whether Content-Encoding says that the body is gzipped.
bool is_gzipped(const Fields& fields);
// Whether Accept-Encoding allows a gzipped response.
bool accepts_gzip(const Fields& fields);

}  // namespace freshet::http
