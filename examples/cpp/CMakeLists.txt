# cmake -S . -B build -DCMAKE_PREFIX_PATH=WHERE_STROP_IS_INSTALLED && cmake --build build
cmake_minimum_required(VERSION 3.20)
project(row_norms CXX)

find_package(strop 0.1 REQUIRED)

add_executable(row_norms row_norms.cpp)
target_link_libraries(row_norms PRIVATE strop::strop)
