strop_test(cli cli_input db)
target_link_libraries(cli_test PRIVATE nlohmann_json::nlohmann_json test_devices)
add_dependencies(cli_test strop)
set_property(SOURCE checking_test.cpp cli_fixture.cpp constant_test.cpp gpu_test.cpp
                    kill_test.cpp shipping_test.cpp tuning_test.cpp
             PROPERTY COMPILE_DEFINITIONS
             STROP_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" STROP_C_COMPILER="${CMAKE_C_COMPILER}")
set_property(SOURCE processors_test.cpp APPEND PROPERTY COMPILE_DEFINITIONS
             STROP_C_COMPILER="${CMAKE_C_COMPILER}" ${cross_tools})
string(COMPARE NOTEQUAL "${STROP_SANITIZE}" "" sanitized)
set_property(SOURCE limits_test.cpp PROPERTY COMPILE_DEFINITIONS
             STROP_C_COMPILER="${CMAKE_C_COMPILER}" STROP_SANITIZED=${sanitized})
