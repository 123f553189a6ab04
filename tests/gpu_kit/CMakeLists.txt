# Sanitizers would take the archive past its size.
if(NOT STROP_SANITIZE)
  add_custom_target(gpu_kit_test ALL)
  add_dependencies(gpu_kit_test strop strop_static strop_peers emulated_driver emulated_nvrtc)
  add_test(NAME GpuArchive.WorksWithLlvmOutOfReach
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/archive_test ${PROJECT_BINARY_DIR})
endif()
