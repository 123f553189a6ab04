# What each release promised, in a folder of its own. docs/compatibility.md has the rules.
set(doubles ${PROJECT_BINARY_DIR}/emulator)
set(environment STROP_LOCKS= OCL_ICD_VENDORS=pocl.icd POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/pocl
    STROP_NVRTC=${doubles}/libnvrtc.so.13 STROP_PROGRAM=$<TARGET_FILE:strop>
    PYTHONPATH=${PROJECT_BINARY_DIR}/python CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER})

function(release_test name)
  add_test(NAME Release.${name} COMMAND ${ARGN})
  set_tests_properties(Release.${name} PROPERTIES TIMEOUT 900 ENVIRONMENT "${environment}")
endfunction()

file(GLOB clients CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */client.cpp)
foreach(client IN LISTS clients)
  cmake_path(GET client PARENT_PATH release)
  add_executable(client_${release} ${client})
  target_link_libraries(client_${release} PRIVATE strop::strop)
  add_dependencies(client_${release} strop emulated_nvrtc)
  release_test(${release}.cpp client_${release})
endforeach()

if(STROP_PYTHON)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
  foreach(file IN LISTS files)
    string(REGEX REPLACE "test_(.*)\\.py" "\\1" name ${file})
    string(REPLACE / . name ${name})
    release_test(${name} ${Python_EXECUTABLE} -B -m pytest ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  endforeach()
endif()
