find_package(Boost REQUIRED COMPONENTS context)
find_program(STROP_CLANG clang++-19 REQUIRED)
find_file(STROP_OCLGRIND_ICD liboclgrind-rt-icd.so PATHS /usr/lib /usr/local/lib
          PATH_SUFFIXES oclgrind REQUIRED)

# Kernels run in here, so unlike the tests it is optimized. The sanitizers cannot follow its fibers.
add_compile_options(-O2 -fno-sanitize=all)
include_directories(${PROJECT_SOURCE_DIR})

add_library(emulator STATIC grid.cpp module.cpp ptx.cpp region.cpp translation.cpp)
target_link_libraries(emulator PUBLIC strop_support PRIVATE Boost::context ${CMAKE_DL_LIBS})
target_compile_definitions(emulator PRIVATE STROP_CLANG="${STROP_CLANG}")

# The doubles have the names of NVIDIA's libraries. They lie apart, in a folder that only tests put
# on a path, and are never installed.
set(doubles ${PROJECT_BINARY_DIR}/emulator)
add_library(emulated_driver SHARED context.cpp driver.cpp)
target_link_libraries(emulated_driver PRIVATE emulator)
target_link_options(emulated_driver PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete)
set_target_properties(emulated_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY ${doubles} CXX_VISIBILITY_PRESET hidden)
add_library(emulated_nvrtc SHARED nvrtc.cpp)
target_link_libraries(emulated_nvrtc PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(emulated_nvrtc PROPERTIES OUTPUT_NAME nvrtc SOVERSION 13
                      LIBRARY_OUTPUT_DIRECTORY ${doubles})

# A suite links this to use devices.h.
add_library(test_devices STATIC devices.cpp)
target_link_libraries(test_devices PUBLIC strop_support PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(test_devices PRIVATE
  STROP_EMULATOR_DIR="${doubles}"
  STROP_FETCHED_NVRTC_DIR="${PROJECT_SOURCE_DIR}/build/nvrtc/nvidia/cu13/lib"
  STROP_OCLGRIND_ICD="${STROP_OCLGRIND_ICD}"
  STROP_POCL_CACHE_DIR="${PROJECT_BINARY_DIR}/pocl")
add_dependencies(test_devices emulated_driver emulated_nvrtc)
