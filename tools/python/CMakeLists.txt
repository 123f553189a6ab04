# The Python package: its sources, and the extension `strop._native`, which sees only the C++ API.
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind 3.1 CONFIG REQUIRED)

# build/python is a folder for PYTHONPATH. It links to the sources, so an edit needs no build.
set(package ${PROJECT_BINARY_DIR}/python/strop)
file(GLOB links ${package}/*.py ${package}/*.pyi)
file(REMOVE ${links} ${package}/py.typed)
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS strop/*.py strop/*.pyi strop/py.typed)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp native/*.h)
nanobind_add_module(strop_python NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN strop ${sources})
target_include_directories(strop_python PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(strop_python PRIVATE strop::strop)
add_dependencies(strop_python strop)  # Tuning runs the program.

if(SKBUILD)
  set(packages .)
else()
  set(STROP_INSTALL_PYTHONDIR
      lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages
      CACHE STRING "The folder for Python packages, under the prefix")
  set(packages ${STROP_INSTALL_PYTHONDIR})
endif()
cmake_path(ABSOLUTE_PATH packages BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE installed)
file(RELATIVE_PATH libraries ${installed}/strop ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(strop_python PROPERTIES
                      OUTPUT_NAME _native
                      LIBRARY_OUTPUT_DIRECTORY ${package}
                      INSTALL_RPATH $ORIGIN/${libraries})
install(TARGETS strop_python DESTINATION ${packages}/strop)
install(FILES ${modules} DESTINATION ${packages}/strop)
