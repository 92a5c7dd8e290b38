freshet_layer(cli USES server client sqlite postgres PRIVATE CLI11::CLI11)

add_executable(freshet main.cpp)
target_link_libraries(freshet PRIVATE freshet_cli)
if(NOT FRESHET_SANITIZE)
  # Linked for its malloc, which SQLite and the C++ library then use too.
  target_link_libraries(freshet PRIVATE -Wl,--push-state,--no-as-needed mimalloc -Wl,--pop-state)
endif()
