cmake_minimum_required(VERSION 3.25)
project(freshet VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "A local DynamoDB whose streams are exactly right")

option(FRESHET_TESTS "Build the C++ tests" ON)
option(FRESHET_WERROR "Treat the compiler's warnings as errors" OFF)
set(FRESHET_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

include(cmake/toolchain.cmake)
include(cmake/layer.cmake)
include(cmake/embed.cmake)

find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS url)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
# Earlier releases do not reset an HMAC that is used again.
find_package(OpenSSL 3.0.3 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(pqxx REQUIRED IMPORTED_TARGET libpqxx>=6.4 libpq>=14)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3>=3.35)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1>=0.2.5)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

# Lowest first: a layer may use only those that precede it.
foreach(layer
    src/platform src/base src/model src/http src/auth src/storage src/s3 src/expression
    src/engine src/api src/console src/server src/client src/project backends/sqlite
    backends/postgres src/cli)
  add_subdirectory(${layer})
endforeach()

include(cmake/package.cmake)

if(FRESHET_TESTS)
  add_subdirectory(tests)
endif()
