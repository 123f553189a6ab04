# strop_layer(NAME [USES layer...] [LINKS library...])
#
# Makes the library strop_NAME of the sources in the current folder. The project's root is on no
# include path: each layer publishes its own folder alone, so including a header of a layer that
# is not reachable through USES fails to compile. LINKS are third-party libraries that stay private.
function(strop_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LINKS")
  file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp *.h)
  add_library(strop_${name} STATIC ${sources})
  set_target_properties(strop_${name} PROPERTIES LINKER_LANGUAGE CXX)
  if(sources MATCHES "\\.cpp")
    strop_use_precompiled(strop_${name})
  endif()

  cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY ${PROJECT_SOURCE_DIR}
             OUTPUT_VARIABLE folder)
  set(root ${PROJECT_BINARY_DIR}/layers/${name})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${root}/${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${folder} SYMBOLIC)
  target_include_directories(strop_${name} PUBLIC ${root})

  list(TRANSFORM layer_USES PREPEND strop_)
  target_link_libraries(strop_${name} PUBLIC ${layer_USES} PRIVATE ${layer_LINKS})
endfunction()
