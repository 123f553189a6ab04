find_package(SQLite3 REQUIRED)

strop_layer(db USES support LINKS SQLite::SQLite3 nlohmann_json::nlohmann_json)
