# From Clang 22 on, doctest names test cases by their line, but TEST_ON_BOTH puts several on one.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 22)
  add_compile_definitions(DOCTEST_COUNTER=__COUNTER__)
  add_compile_options(-Wno-c2y-extensions)
endif()

find_package(doctest REQUIRED)
find_package(rapidcheck REQUIRED)

# Optimising the tests would take longer than running them.
add_compile_options(-O0)

add_library(freshet_test_main OBJECT support/doctest_main.cpp)
target_link_libraries(freshet_test_main PUBLIC doctest::doctest rapidcheck)
target_include_directories(freshet_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

# freshet_tests(FOLDER library...) builds the sources under tests/FOLDER as the program FOLDER_tests.
function(freshet_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(sources)
    add_executable(${folder}_tests ${sources})
    target_link_libraries(${folder}_tests PRIVATE freshet_test_main ${ARGN})
  endif()
endfunction()

freshet_tests(base freshet_model)
foreach(layer platform model http auth expression client project cli)
  freshet_tests(${layer} freshet_${layer})
endforeach()

file(GLOB fixture_sources CONFIGURE_DEPENDS fixture/*.cpp)
add_library(freshet_fixture STATIC ${fixture_sources})
target_include_directories(freshet_fixture PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(freshet_fixture PUBLIC
  freshet_engine freshet_engine_txn freshet_engine_check freshet_engine_upgrade
  freshet_sqlite freshet_postgres)

foreach(folder storage engine simulation)
  freshet_tests(${folder} freshet_fixture)
endforeach()
freshet_tests(server freshet_server freshet_fixture)
freshet_tests(faults freshet_fixture PkgConfig::sqlite PkgConfig::pqxx ${CMAKE_DL_LIBS})
# libpqxx must find this program's own PQexec.
set_target_properties(faults_tests PROPERTIES ENABLE_EXPORTS ON)

add_subdirectory(fuzz)
