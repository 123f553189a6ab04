strop_test(gpu_export export frontend)
target_link_libraries(gpu_export_test PRIVATE test_devices nlohmann_json::nlohmann_json)
if(STROP_SANITIZE)
  set(sanitize_flag -fsanitize=${STROP_SANITIZE})
endif()
find_library(STROP_OCLGRIND_RUNTIME oclgrind-rt PATH_SUFFIXES oclgrind REQUIRED)
target_compile_definitions(gpu_export_test PRIVATE
  STROP_CC="${CMAKE_C_COMPILER}" STROP_CXX="${CMAKE_CXX_COMPILER}"
  STROP_CUDA_DOUBLE="$<TARGET_FILE:emulated_driver>"
  STROP_OCLGRIND_RUNTIME="${STROP_OCLGRIND_RUNTIME}"
  STROP_SANITIZE_FLAG="${sanitize_flag}")
