strop_layer(cli_input USES ui runtime LINKS nlohmann_json::nlohmann_json)
