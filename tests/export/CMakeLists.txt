strop_test(export export frontend)
target_link_libraries(export_test PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_compile_definitions(export_test PRIVATE
  STROP_CC="${CMAKE_C_COMPILER}" STROP_CXX="${CMAKE_CXX_COMPILER}" STROP_CMAKE="${CMAKE_COMMAND}")
set_property(SOURCE processors_test.cpp APPEND PROPERTY COMPILE_DEFINITIONS ${cross_tools})
