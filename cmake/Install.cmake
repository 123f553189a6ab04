# What `cmake --install` writes: the program, the C++ library and its headers, and the package for
# `find_package(strop)`. Nothing in it names the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)

# For an LLVM that is not on the loader's own path.
set_target_properties(strop strop_api PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS strop)

# A wheel holds no links, and nothing is compiled against it.
if(SKBUILD)
  set_property(TARGET strop_api PROPERTY VERSION)
  set_property(TARGET strop_api PROPERTY SOVERSION)
  install(TARGETS strop_api)
  return()
endif()

install(TARGETS strop_api EXPORT strop INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY api/strop TYPE INCLUDE FILES_MATCHING PATTERN *.h)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/strop)
install(EXPORT strop NAMESPACE strop:: FILE stropConfig.cmake DESTINATION ${package})
write_basic_package_version_file(stropConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/stropConfigVersion.cmake DESTINATION ${package})
