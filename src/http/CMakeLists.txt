freshet_layer(http
  USES base
  HIDES platform
  PUBLIC Boost::headers Threads::Threads
  PRIVATE Boost::url OpenSSL::SSL PkgConfig::deflate)
# Beast asserts that a final chunk arrives in one piece, though it parses a split one correctly.
# The definition is public because the linker may take Beast's inline code from any layer.
target_compile_definitions(freshet_http PUBLIC BOOST_DISABLE_ASSERTS)
# With a sanitizer, GCC inlines only one of Asio's operators new and delete for a coroutine's frame,
# and then takes the two for a mismatch.
if(FRESHET_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_compile_options(freshet_http PUBLIC -Wno-mismatched-new-delete)
endif()
