#pragma once

#include <optional>
#include <string_view>

#include "http/message.hpp"

namespace freshet::console {

// The answer to a GET of that file, such as "main.js". Empty text names the page itself. Nullopt
// if the console has no such file.
std::optional<http::Response> file_response(std::string_view name);

}  // namespace freshet::console
