add_executable(scripted_worker scripted_worker/main.cpp)
target_link_libraries(scripted_worker PRIVATE strop_measure)

# Tells a suite where the scripted worker is. It is a header, as a definition would differ from
# those that the precompiled header was built with.
file(GENERATE OUTPUT generated/scripted_worker_path.h
     CONTENT "#pragma once\n#define SCRIPTED_WORKER \"$<TARGET_FILE:scripted_worker>\"\n")
add_library(scripted_worker_path INTERFACE)
target_include_directories(scripted_worker_path INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_dependencies(scripted_worker_path scripted_worker)

strop_test(measure measure frontend)
target_link_libraries(measure_test PRIVATE scripted_worker_path test_devices)
