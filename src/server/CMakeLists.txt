# Its CMake package would also need the libraries of its HTTP server and client.
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)

freshet_layer(server
  USES api auth http
  HIDES console storage
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::prometheus Threads::Threads)
