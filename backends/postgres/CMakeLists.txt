freshet_layer(postgres USES storage PRIVATE OpenSSL::SSL ${CMAKE_DL_LIBS})
# Its headers alone: libpq.cpp loads the library.
target_include_directories(freshet_postgres SYSTEM PRIVATE ${pq_INCLUDE_DIRS})
