strop_layer(tuner USES strategy measure db)
target_compile_definitions(strop_tuner PRIVATE STROP_VERSION="${PROJECT_VERSION}")

# Between releases the version stays while the generated code changes, so trials also carry a
# digest of the sources that turn a schedule into code.
set(patterns ir schedule target lower codegen compile runtime)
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
strop_embed(strop_tuner compiler_checksums ${checksums})
