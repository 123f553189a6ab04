find_package(CLI11 REQUIRED)

add_subdirectory(input)

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_executable(strop ${sources})
strop_use_precompiled(strop)
target_include_directories(strop PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(strop PRIVATE strop_cli_input strop_frontend strop_explain strop_campaign
                      strop_server CLI11::CLI11 nlohmann_json::nlohmann_json)

# CLI11 runs once and is all templates, so optimizing it would only cost build time.
set_source_files_properties(command_line.cpp PROPERTIES
                            COMPILE_OPTIONS -O0
                            SKIP_PRECOMPILE_HEADERS ON
                            COMPILE_DEFINITIONS STROP_VERSION="${PROJECT_VERSION}")
