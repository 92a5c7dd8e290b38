# fuzz_tests replays corpus/NAME.txt through each targets/NAME.cpp.
add_executable(fuzz_tests replay_test.cpp)
set_target_properties(fuzz_tests PROPERTIES UNITY_BUILD OFF)
target_link_libraries(fuzz_tests PRIVATE freshet_test_main)
target_compile_definitions(fuzz_tests PRIVATE FRESHET_CORPUS="${CMAKE_CURRENT_SOURCE_DIR}/corpus")

add_library(fuzz_entry OBJECT libfuzzer.cpp)
target_link_libraries(fuzz_entry PRIVATE freshet_model)

# freshet_fuzz(NAME USES library... [ONLY source...])
#
# With the fuzz preset, also builds the libFuzzer program fuzz_NAME. ONLY lists what that needs of
# src besides the model, which spares instrumenting whole layers for one small parser.
function(freshet_fuzz name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;ONLY")
  target_sources(fuzz_tests PRIVATE targets/${name}.cpp)
  target_link_libraries(fuzz_tests PRIVATE ${arg_USES})
  if(NOT FRESHET_SANITIZE MATCHES "fuzzer")
    return()
  endif()

  list(TRANSFORM arg_ONLY PREPEND ${PROJECT_SOURCE_DIR}/src/)
  if(arg_ONLY)
    set(arg_USES freshet_model Boost::headers)
  endif()
  add_executable(fuzz_${name} targets/${name}.cpp ${arg_ONLY})
  target_include_directories(fuzz_${name} PRIVATE .. ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_entry ${arg_USES})
  set_target_properties(fuzz_${name} PROPERTIES UNITY_BUILD OFF)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

freshet_fuzz(number USES freshet_model)
freshet_fuzz(item USES freshet_expression)
freshet_fuzz(expression USES freshet_expression)
freshet_fuzz(partiql USES freshet_expression)
freshet_fuzz(http USES freshet_http)
freshet_fuzz(request USES freshet_server freshet_sqlite freshet_engine_upgrade)
freshet_fuzz(iterator USES freshet_engine_format ONLY engine/format/shard_iterator.cpp)
freshet_fuzz(authorization USES freshet_auth)
freshet_fuzz(filter USES freshet_client
  ONLY client/trigger/filter_pattern.cpp client/sdk/json.cpp)
freshet_fuzz(text USES freshet_cli freshet_client freshet_engine_schema freshet_postgres)
freshet_fuzz(parameters USES freshet_cli CLI11::CLI11)
freshet_fuzz(stored USES freshet_api freshet_engine_upgrade freshet_engine_format)
freshet_fuzz(seed USES freshet_client)
freshet_fuzz(import USES freshet_engine_transfers freshet_engine_write)
freshet_fuzz(template USES freshet_project)

# A template can name any file, so this fuzzer has its own auth::read_text_file. The linker passes
# over the library's only if that is in an object of its own.
if(TARGET fuzz_template)
  target_compile_definitions(fuzz_template PRIVATE FRESHET_CONFINE_READING)
  set_target_properties(freshet_auth PROPERTIES UNITY_BUILD OFF)
endif()
