# freshet_layer(NAME [FOLDER subfolder | FILES file...] [USES layer...] [HIDES layer...]
#               [PUBLIC library...] [PRIVATE library...])
#
# Builds the current folder, or only a subfolder or some files of it, as the library freshet_NAME.
# Its include root holds links to its own code alone, so an include of a layer that it does not name
# fails to compile. It may name only layers that are already defined, which are the lower ones.
# Whoever uses this layer may include those in USES too, but not those in HIDES.
function(freshet_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER" "FILES;USES;HIDES;PUBLIC;PRIVATE")

  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  set(root ${PROJECT_BINARY_DIR}/include_roots/${name})
  if(arg_FOLDER OR arg_FILES)
    # An older build may have left a link to the whole folder here.
    if(IS_SYMLINK ${root}/${folder})
      file(REMOVE ${root}/${folder})
    endif()
    file(MAKE_DIRECTORY ${root}/${folder})
    foreach(part IN LISTS arg_FOLDER arg_FILES)
      file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${part} ${root}/${folder}/${part} SYMBOLIC)
    endforeach()
  else()
    file(MAKE_DIRECTORY ${root})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${folder} SYMBOLIC)
  endif()

  if(arg_FILES)
    set(sources ${arg_FILES})
  else()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${arg_FOLDER}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  endif()

  foreach(lower IN LISTS arg_USES arg_HIDES)
    if(NOT TARGET freshet_${lower})
      message(FATAL_ERROR "Layer ${name} cannot use ${lower}, which is not below it")
    endif()
  endforeach()
  list(TRANSFORM arg_USES PREPEND freshet_)
  list(TRANSFORM arg_HIDES PREPEND freshet_)

  if(sources MATCHES "\\.cpp")
    add_library(freshet_${name} STATIC ${sources})
    target_include_directories(freshet_${name} PUBLIC ${root})
    target_link_libraries(freshet_${name}
      PUBLIC ${arg_USES} ${arg_PUBLIC}
      PRIVATE ${arg_HIDES} ${arg_PRIVATE})
  else()
    add_library(freshet_${name} INTERFACE)
    target_include_directories(freshet_${name} INTERFACE ${root})
    target_link_libraries(freshet_${name} INTERFACE ${arg_USES} ${arg_PUBLIC})
  endif()
endfunction()
