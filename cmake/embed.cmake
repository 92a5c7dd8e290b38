# freshet_embed(TARGET FUNCTION FROM folder... MATCHING pattern...)
#
# Compiles the matching files, at any depth of the folders, into TARGET as
# `std::span<const EmbeddedFile> FUNCTION()`. A file's name is its path within its folder, and the
# files are ordered by name. Adding, removing or editing one takes effect at the next build.
function(freshet_embed target function)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "FROM;MATCHING")

  set(entries "")
  foreach(folder IN LISTS arg_FROM)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    list(TRANSFORM arg_MATCHING PREPEND ${folder}/ OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${folder} ${patterns})
    foreach(name IN LISTS names)
      set(path ${folder}/${name})
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
      file(SIZE ${path} size)
      file(READ ${path} hex HEX)
      string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
      list(APPEND entries "      {\"${name}\", {\"${escaped}\", ${size}}},\n")
    endforeach()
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
