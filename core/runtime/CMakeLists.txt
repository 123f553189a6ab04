strop_layer(runtime LINKS Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(strop_runtime PRIVATE _GNU_SOURCE)
