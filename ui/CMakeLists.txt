strop_layer(ui USES db LINKS nlohmann_json::nlohmann_json)
