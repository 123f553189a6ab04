strop_layer(ir USES support LINKS nlohmann_json::nlohmann_json)
