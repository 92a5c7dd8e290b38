freshet_layer(base
  HIDES platform
  PUBLIC fmt::fmt Boost::headers
  PRIVATE nlohmann_json::nlohmann_json OpenSSL::Crypto PkgConfig::deflate spdlog::spdlog)
target_compile_definitions(freshet_base PRIVATE FRESHET_VERSION="${PROJECT_VERSION}")
