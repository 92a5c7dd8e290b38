# freshet_embed(TARGET FUNCTION GLOB...)
#
# Compiles the matching files into TARGET as `std::span<const EmbeddedFile> FUNCTION()`, ordered by
# file name. Adding, removing or editing a file takes effect at the next build.
function(freshet_embed target function)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})

  set(entries "")
  foreach(path IN LISTS files)
    cmake_path(GET path FILENAME name)
    file(SIZE ${path} size)
    file(READ ${path} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    list(APPEND entries "      {\"${name}\", {\"${escaped}\", ${size}}},\n")
  endforeach()
  list(SORT entries)
  list(JOIN entries "" entries)

  string(MAKE_C_IDENTIFIER ${function} stem)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${stem}.cpp)
  string(REGEX MATCH "^(.*)::([^:]+)$" _ ${function})
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include <span>

#include "base/embedded_file.hpp"

namespace @CMAKE_MATCH_1@ {
std::span<const EmbeddedFile> @CMAKE_MATCH_2@() {
  static constexpr EmbeddedFile files[] = {
@entries@  };
  return files;
}
}
]])
  target_sources(${target} PRIVATE ${source})
endfunction()
