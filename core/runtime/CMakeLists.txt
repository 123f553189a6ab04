strop_layer(runtime LINKS Threads::Threads)
target_compile_definitions(strop_runtime PRIVATE _GNU_SOURCE)
