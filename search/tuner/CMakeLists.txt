strop_layer(tuner USES strategy measure db LINKS nlohmann_json::nlohmann_json)
