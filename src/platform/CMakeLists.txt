option(FRESHET_POSIX "Make no call that only Linux has, as on macOS" OFF)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT FRESHET_POSIX)
  set(native linux.cpp)
else()
  set(native portable.cpp)
endif()
freshet_layer(platform FILES platform.hpp posix.hpp posix.cpp ${native} PRIVATE Threads::Threads)
