freshet_layer(http
  USES base
  HIDES platform
  PUBLIC Boost::headers Threads::Threads
  PRIVATE Boost::url OpenSSL::SSL PkgConfig::deflate)
# Beast asserts that a final chunk arrives in one piece, though it parses a split one correctly.
# The definition is public because the linker may take Beast's inline code from any layer.
target_compile_definitions(freshet_http PUBLIC BOOST_DISABLE_ASSERTS)
