#pragma once

#include <string_view>

namespace freshet {

// A file that the build compiled into the binary; see cmake/embed.cmake.
struct EmbeddedFile {
  std::string_view name;
  std::string_view contents;
};

}  // namespace freshet
