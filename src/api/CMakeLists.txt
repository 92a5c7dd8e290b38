# Its CMake package would also need the libraries of its HTTP server and client.
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)

freshet_layer(api
  USES model http auth storage expression engine
  PRIVATE PkgConfig::prometheus Threads::Threads)

freshet_embed(freshet_api freshet::api::console_files
  FROM ../console MATCHING *.html *.css *.js *.svg)
