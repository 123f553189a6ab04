strop_layer(self_test USES runtime LINKS m ${CMAKE_DL_LIBS})

# Each export gets these sources as the text of one file.
function(embed_as_text function)
  set(text ${CMAKE_CURRENT_BINARY_DIR}/${function}.txt)
  add_custom_command(
    OUTPUT ${text}
    COMMAND ${CMAKE_COMMAND} -E cat ${ARGN} > ${text}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${ARGN}
    COMMENT "Joining ${function}"
    VERBATIM)
  strop_embed(strop_self_test ${function} ${text})
endfunction()

embed_as_text(self_test_sources self_test.h cases.c program.c)
embed_as_text(self_test_device_sources ../runtime/cuda_driver.h ../runtime/opencl_driver.h devices.c)
