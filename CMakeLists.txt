cmake_minimum_required(VERSION 3.25)
project(strop VERSION 0.1.0 LANGUAGES C CXX)

option(STROP_TESTS "Build the tests" OFF)
option(STROP_BENCHMARKS "Build the benchmarks" OFF)
option(STROP_PYTHON "Build the Python package" OFF)
set(STROP_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Programs get -fPIC too, as they share the libraries' precompiled header.
add_compile_options(-fPIC -Wall -Wextra -Wno-missing-field-initializers)
if(STROP_SANITIZE)
  add_compile_options(-fsanitize=${STROP_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${STROP_SANITIZE})
endif()

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

include(GNUInstallDirs)
include(cmake/Precompiled.cmake)
include(cmake/Layers.cmake)
include(cmake/Embed.cmake)

add_subdirectory(core)
add_subdirectory(db)
add_subdirectory(measure)
add_subdirectory(search)
add_subdirectory(ui)
add_subdirectory(tools/cli)
add_subdirectory(api)

if(STROP_PYTHON)
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
  add_subdirectory(tools/python)
endif()

include(cmake/Install.cmake)

if(STROP_BENCHMARKS)
  add_subdirectory(tools/bench)
endif()

# The tests pack the GPU archive and use it.
if(STROP_BENCHMARKS OR STROP_TESTS)
  add_subdirectory(tools/gpu_kit)
endif()

if(STROP_TESTS)
  enable_testing()
  add_subdirectory(tests)
elseif(STROP_SANITIZE MATCHES fuzzer)
  add_subdirectory(tests/fuzz)
endif()
