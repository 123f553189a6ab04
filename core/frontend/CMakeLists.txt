strop_layer(frontend USES ir)

file(GLOB ops CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/ops/*.tc)
set(library ${CMAKE_CURRENT_BINARY_DIR}/op_library.tc)
add_custom_command(OUTPUT ${library} COMMAND ${CMAKE_COMMAND} -E cat ${ops} > ${library}
                   DEPENDS ${ops} COMMENT "Joining the op library")
strop_embed(strop_frontend op_library_text ${library})
