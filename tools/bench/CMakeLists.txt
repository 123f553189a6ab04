find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h peers/*.cpp peers/*.h)
add_executable(strop_bench ${sources})
strop_use_precompiled(strop_bench)
target_include_directories(strop_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(strop_bench PRIVATE strop_db strop_frontend strop_measure strop_space
                                          benchmark::benchmark ${CMAKE_DL_LIBS})

# add_vector_width(LANES flag...)
function(add_vector_width lanes)
  add_library(strop_bench_${lanes} OBJECT widths/map_vectors.cpp)
  target_include_directories(strop_bench_${lanes} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(strop_bench_${lanes} PRIVATE -DSTROP_LANES=${lanes} ${ARGN})
  target_link_libraries(strop_bench PRIVATE strop_bench_${lanes})
endfunction()

add_vector_width(4)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_vector_width(8 -mavx2)
  add_vector_width(16 -mavx512f)
endif()
