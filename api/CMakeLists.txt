file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h strop/*.h)
add_library(strop_api SHARED ${sources})
strop_use_precompiled(strop_api)
add_library(strop::strop ALIAS strop_api)

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(strop_api PROPERTIES
                      OUTPUT_NAME strop
                      EXPORT_NAME strop
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
                      VERSION ${PROJECT_VERSION}
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
                      LINK_DEPENDS ${exports})
target_compile_features(strop_api PUBLIC cxx_std_20)
target_include_directories(strop_api PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
                                     PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(strop_api PRIVATE strop_builder strop_frontend strop_tuner strop_variants)
target_link_options(strop_api PRIVATE LINKER:--version-script=${exports})

# Tuning runs the program, which the library finds from where it lies itself.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_BINDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}
           OUTPUT_VARIABLE programs)
set_source_files_properties(worker.cpp PROPERTIES
                            COMPILE_DEFINITIONS STROP_INSTALLED_PROGRAM="${programs}/strop")
