function(test_install name compiler flags)
  add_test(NAME Install.${name}
           COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DCOMPILER=${compiler}
                   -DFLAGS=${flags} -DGENERATOR=${CMAKE_GENERATOR} -DNM=${CMAKE_NM}
                   -DBINDIR=${CMAKE_INSTALL_BINDIR} -DLIBDIR=${CMAKE_INSTALL_LIBDIR}
                   -DEXAMPLE=${PROJECT_SOURCE_DIR}/examples/cpp
                   -DWORK=${CMAKE_CURRENT_BINARY_DIR}/${name}
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/use_package.cmake)
  # Each install writes the build's one list of installed files.
  set_tests_properties(Install.${name} PROPERTIES RESOURCE_LOCK install)
endfunction()

if(STROP_SANITIZE)
  test_install(ServesAProjectOnceMoved ${CMAKE_CXX_COMPILER} -fsanitize=${STROP_SANITIZE})
else()
  test_install(ServesAProjectOnceMoved ${CMAKE_CXX_COMPILER} "")
  if(STROP_GXX)
    test_install(ServesAProjectBuiltWithGcc ${STROP_GXX} "")
  endif()
endif()

# Not run. It gives the example the flags that the linter reads.
add_library(cpp_example OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/cpp/row_norms.cpp)
target_link_libraries(cpp_example PRIVATE strop::strop)
