find_package(GTest REQUIRED)
include(GoogleTest)
find_program(STROP_GXX g++)  # The public headers must suit it too.

# Tests spend their time in the layers, so they are compiled for build speed.
add_compile_options(-O0)
add_compile_definitions(STROP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_library(test_main STATIC main.cpp)
target_link_libraries(test_main PUBLIC GTest::gmock)
target_precompile_headers(test_main PRIVATE <gmock/gmock.h> <gtest/gtest.h> <fmt/format.h>)
set_target_properties(test_main PROPERTIES POSITION_INDEPENDENT_CODE OFF)

# strop_test(NAME layer...): the program NAME_test, of the sources in the current folder.
function(strop_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_test ${sources})
  list(TRANSFORM ARGN PREPEND strop_)
  target_link_libraries(${name}_test PRIVATE test_main ${ARGN})
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR})
  target_precompile_headers(${name}_test REUSE_FROM test_main)
  set_target_properties(${name}_test PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_link_options(${name}_test PRIVATE -no-pie)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT 900)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
