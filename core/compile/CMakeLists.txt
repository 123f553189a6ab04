strop_layer(compile USES lower codegen gpu_source runtime LINKS ${CMAKE_DL_LIBS})

# What `strop_version` is made of.
set_source_files_properties(version.cpp PROPERTIES
                            COMPILE_DEFINITIONS STROP_VERSION="${PROJECT_VERSION}")
set(patterns ir schedule target lower codegen compile export runtime)
list(TRANSFORM patterns REPLACE ".+" "${PROJECT_SOURCE_DIR}/core/\\0/*")
file(GLOB_RECURSE sources RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS ${patterns})
list(FILTER sources INCLUDE REGEX "/[a-z0-9_]+\\.(c|cpp|h)$")
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE paths)
set(checksums ${CMAKE_CURRENT_BINARY_DIR}/checksums.txt)
add_custom_command(
  OUTPUT ${checksums}
  COMMAND ${CMAKE_COMMAND} -E sha256sum ${sources} > ${checksums}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  DEPENDS ${paths}
  COMMENT "Summing the compiler's sources"
  VERBATIM)
strop_embed(strop_compile compiler_checksums ${checksums})
