if(NOT STROP_PYTHON)
  return()
endif()

set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python STROP_PROGRAM=$<TARGET_FILE:strop>
    STROP_EMULATOR_DIR=${PROJECT_BINARY_DIR}/emulator STROP_LOCKS=)

# A test for each file, so that files run side by side and each imports PyTorch only if it needs it.
file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  string(REPLACE test_ Python. name ${name})
  add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} -B -m pytest ${file})
  set_tests_properties(${name} PROPERTIES TIMEOUT 3600 ENVIRONMENT "${environment}")
endforeach()
set_tests_properties(Python.packages PROPERTIES RESOURCE_LOCK install)
