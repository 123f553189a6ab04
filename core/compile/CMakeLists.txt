strop_layer(compile USES lower codegen runtime LINKS nlohmann_json::nlohmann_json)
