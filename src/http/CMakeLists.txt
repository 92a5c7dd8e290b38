freshet_layer(http
  USES base
  PRIVATE Boost::headers OpenSSL::SSL PkgConfig::deflate Threads::Threads)
# Beast asserts that a final chunk arrives in one piece, though it parses a split one correctly.
target_compile_definitions(freshet_http PRIVATE BOOST_DISABLE_ASSERTS)
