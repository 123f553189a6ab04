# Random kernels, and their trial against the reference. The GPU suite uses them too.
set(generators expression_generator.cpp kernel_generator.cpp program_generator.cpp)
add_library(property_generators STATIC ${generators})
target_link_libraries(property_generators PUBLIC strop_frontend strop_space)
target_include_directories(property_generators PUBLIC ${PROJECT_SOURCE_DIR})
add_library(property_trials STATIC shrink.cpp trial.cpp)
target_link_libraries(property_trials PUBLIC property_generators strop_measure)

strop_test(property EXCEPT ${generators} shrink.cpp trial.cpp)
target_link_libraries(property_test PRIVATE property_trials strop_export strop_strategy)
set_property(SOURCE export_test.cpp PROPERTY COMPILE_DEFINITIONS ${cross_tools})
