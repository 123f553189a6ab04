add_subdirectory(page)
strop_layer(ui USES db ir LINKS nlohmann_json::nlohmann_json)
add_subdirectory(server)
