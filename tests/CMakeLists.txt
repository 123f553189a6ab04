find_package(GTest REQUIRED)
include(GoogleTest)
find_program(STROP_GXX g++)  # The public headers must suit it too.

# Tests spend their time in the layers, so they are compiled for build speed.
add_compile_options(-O0)
add_compile_definitions(STROP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# How a test builds and runs a program for AArch64.
set(cross_tools STROP_CROSS_CC="${STROP_CLANG} --target=aarch64-linux-gnu -fuse-ld=lld"
                STROP_CROSS_RUN="qemu-aarch64 -L ${STROP_AARCH64_ROOT}")

add_library(test_main STATIC main.cpp)
target_link_libraries(test_main PUBLIC GTest::gmock)
target_precompile_headers(test_main PRIVATE <gmock/gmock.h> <gtest/gtest.h> <fmt/format.h>
                                            <filesystem> <random> <ranges> <span>)

# strop_test(NAME layer... [EXCEPT source...]): the program NAME_test, of the sources in the current
# folder.
function(strop_test name)
  cmake_parse_arguments(PARSE_ARGV 1 suite "" "" EXCEPT)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(REMOVE_ITEM sources ${suite_EXCEPT})
  add_executable(${name}_test ${sources})
  list(TRANSFORM suite_UNPARSED_ARGUMENTS PREPEND strop_ OUTPUT_VARIABLE layers)
  target_link_libraries(${name}_test PRIVATE test_main ${layers})
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR})
  target_precompile_headers(${name}_test REUSE_FROM test_main)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT 900 LABELS ${name})
endfunction()

# strop_test_on_gpu(NAME TARGET QUICK pattern... ALL pattern... EXCEPT pattern... [RANDOM_TOO]):
# runs some of a suite again with that STROP_TEST_TARGET: the quick tests, or with STROP_FULL_TESTS
# all, and those once more under random schedules.
function(strop_test_on_gpu name target)
  cmake_parse_arguments(PARSE_ARGV 2 tests "RANDOM_TOO" "" "QUICK;ALL;EXCEPT")
  foreach(set QUICK ALL EXCEPT)
    list(JOIN tests_${set} ":" ${set})
  endforeach()
  add_test(NAME ${name}.On_${target}
           COMMAND sh -ec [[
             [ -n "$STROP_FULL_TESTS" ] || exec "$0" --gtest_filter="$1"
             "$0" --gtest_filter="$2"
             [ "$3" = FALSE ] || STROP_TEST_SEED=${STROP_TEST_SEED:-1} "$0" --gtest_filter="$2"]]
             $<TARGET_FILE:${name}_test> ${QUICK} ${ALL}-${EXCEPT} ${tests_RANDOM_TOO})
  set_tests_properties(${name}.On_${target} PROPERTIES
                       ENVIRONMENT STROP_TEST_TARGET=${target} TIMEOUT 1800)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
