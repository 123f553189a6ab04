strop_layer(measure USES compile interp LINKS nlohmann_json::nlohmann_json)
