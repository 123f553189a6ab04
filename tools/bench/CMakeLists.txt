find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_executable(strop_bench ${sources})
target_include_directories(strop_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(strop_bench PRIVATE STROP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(strop_bench PRIVATE strop_frontend strop_measure benchmark::benchmark
                                          nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
