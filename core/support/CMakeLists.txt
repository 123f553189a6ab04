strop_layer(support)
target_link_libraries(strop_support PUBLIC fmt::fmt)
