add_subdirectory(space)
add_subdirectory(strategy)
add_subdirectory(tuner)
