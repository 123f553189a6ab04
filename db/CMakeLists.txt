find_package(SQLite3 3.35 REQUIRED)  # For RETURNING, and ON CONFLICT with no columns.

strop_layer(db USES support LINKS SQLite::SQLite3 nlohmann_json::nlohmann_json)
