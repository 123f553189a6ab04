strop_layer(support LINKS nlohmann_json::nlohmann_json)
target_link_libraries(strop_support PUBLIC fmt::fmt)
