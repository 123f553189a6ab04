strop_test(server server frontend target)
target_link_libraries(server_test PRIVATE nlohmann_json::nlohmann_json PkgConfig::httplib)
add_dependencies(server_test strop)
set_property(SOURCE fixture.cpp PROPERTY COMPILE_DEFINITIONS
             STROP_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
