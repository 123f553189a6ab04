find_package(CLI11 REQUIRED)

add_subdirectory(input)
add_subdirectory(common)
add_subdirectory(commands)
add_subdirectory(tune)
add_subdirectory(slurm)

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_executable(strop ${sources})
strop_use_precompiled(strop)
target_include_directories(strop PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(strop PRIVATE strop_cli_commands strop_cli_slurm CLI11::CLI11)

# CLI11 runs once and is all templates, so optimizing it would only cost build time.
set_source_files_properties(command_line.cpp PROPERTIES
                            COMPILE_OPTIONS -O0
                            SKIP_PRECOMPILE_HEADERS ON
                            COMPILE_DEFINITIONS STROP_VERSION="${PROJECT_VERSION}")
