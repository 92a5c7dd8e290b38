#pragma once

#include <string>
#include <string_view>

namespace freshet {

// The text with whatever could move the cursor, start an escape sequence or reorder a line written
// as \uXXXX. JSON on one line stays JSON with the same meaning.
std::string printable(std::string_view text);

}  // namespace freshet
