freshet_layer(cli
  USES server client sqlite postgres engine_check engine_upgrade
  PRIVATE CLI11::CLI11)

add_executable(freshet main.cpp)
target_link_libraries(freshet PRIVATE freshet_cli)
if(NOT FRESHET_SANITIZE)
  # Linked for its malloc, which SQLite and the C++ library then use too. Its `new` throws when
  # memory runs out, and it reserves no address space for each thread.
  target_link_libraries(freshet PRIVATE
    -Wl,--push-state,--no-as-needed PkgConfig::tcmalloc -Wl,--pop-state)
endif()
