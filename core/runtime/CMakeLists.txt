strop_layer(runtime LINKS Threads::Threads)
