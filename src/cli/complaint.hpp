#pragma once

#include <string>
#include <string_view>

namespace freshet::cli {

// Masks whatever could be the password of a URL or a connection string, even a mistyped one.
std::string without_passwords(std::string text);

// The line to print for an error. The message may quote the command line, so passwords are masked
// and control characters escaped.
std::string complaint(std::string_view message);

}  // namespace freshet::cli
