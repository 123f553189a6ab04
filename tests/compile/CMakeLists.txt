strop_test(compile compile frontend)
target_link_libraries(compile_test PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_compile_definitions(compile_test PRIVATE
  STROP_CC="${CMAKE_C_COMPILER}" STROP_CXX="${CMAKE_CXX_COMPILER}" STROP_CMAKE="${CMAKE_COMMAND}")
