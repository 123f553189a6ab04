strop_test(space frontend strategy)
target_link_libraries(space_test PRIVATE property_generators)
