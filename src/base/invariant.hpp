#pragma once

#include <string_view>

namespace freshet {

[[noreturn]] void invariant_broken(std::string_view claim, std::string_view file, int line);

}  // namespace freshet

// For our own mistakes only: no request may be able to trip one. Stays on in release builds.
#define FRESHET_INVARIANT(claim) \
  ((claim) ? void() : ::freshet::invariant_broken(#claim, __FILE__, __LINE__))
