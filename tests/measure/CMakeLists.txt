add_executable(scripted_worker scripted_worker/main.cpp)
target_link_libraries(scripted_worker PRIVATE strop_measure)

# They have the names of vendors' libraries, in a folder that only tests put on a path.
add_library(openblas_double SHARED doubles/openblas.cpp)
add_library(cublas_double SHARED doubles/cublas.cpp)
target_link_libraries(cublas_double PRIVATE strop_ir strop_runtime)
# Like the real ones, they are called through pointer types that only match in the ABI.
target_compile_options(openblas_double PRIVATE -fno-sanitize=function)
target_compile_options(cublas_double PRIVATE -fno-sanitize=function)
set_target_properties(openblas_double PROPERTIES OUTPUT_NAME openblas SOVERSION 0
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/doubles)
set_target_properties(cublas_double PROPERTIES OUTPUT_NAME cublas SOVERSION 13
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/doubles)

# Tells a suite where these are. It is a header, as a definition would differ from those
# that the precompiled header was built with.
file(GENERATE OUTPUT generated/scripted_worker_path.h
     CONTENT "#pragma once\n#define SCRIPTED_WORKER \"$<TARGET_FILE:scripted_worker>\"
#define VENDOR_DOUBLES \"${CMAKE_CURRENT_BINARY_DIR}/doubles\"\n")
add_library(scripted_worker_path INTERFACE)
target_include_directories(scripted_worker_path INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_dependencies(scripted_worker_path scripted_worker openblas_double cublas_double)

strop_test(measure measure frontend)
target_link_libraries(measure_test PRIVATE scripted_worker_path test_devices)
