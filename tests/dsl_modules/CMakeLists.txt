strop_test(dsl_modules api support)
target_link_libraries(dsl_modules_test PRIVATE test_devices)
add_dependencies(dsl_modules_test strop)
set_property(SOURCE tune_test.cpp PROPERTY COMPILE_DEFINITIONS
             STROP_PROGRAM="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/strop" STROP_CC="${CMAKE_C_COMPILER}")

set(both Module.HoldsTheDefs* ApiLayerNorm.FusesByDefault*)
set(all ${both} Module.BuildsEach* Call.* ApiLayerNorm.IsRight*)
set(cpu_memory Call.ChecksWhatItCanOfPacked*)
strop_test_on_gpu(dsl_modules opencl QUICK ${both} ALL ${all} ApiLayerNorm.* EXCEPT ${cpu_memory}
                  RANDOM_TOO)
strop_test_on_gpu(dsl_modules cuda QUICK ${both} ALL ${all} EXCEPT ${cpu_memory} RANDOM_TOO)

set(page ${PROJECT_SOURCE_DIR}/docs/cpp.md)
set(extract ${CMAKE_CURRENT_SOURCE_DIR}/extract_examples.cmake)
add_custom_command(OUTPUT page_examples.cpp DEPENDS ${page} ${extract} VERBATIM
                   COMMAND ${CMAKE_COMMAND} -DPAGE=${page} -DOUTPUT=page_examples.cpp -P ${extract})
target_sources(dsl_modules_test PRIVATE page_examples.cpp)

if(STROP_GXX)
  add_test(NAME CppPage.CompilesWithGcc COMMAND_EXPAND_LISTS
           COMMAND ${STROP_GXX} -std=c++20 -fsyntax-only -Wall -Wextra -Werror page_examples.cpp
                   "-I$<JOIN:$<TARGET_PROPERTY:dsl_modules_test,INCLUDE_DIRECTORIES>,;-I>")
endif()
