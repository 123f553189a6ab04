strop_test(sizes variants frontend)
target_link_libraries(sizes_test PRIVATE property_trials ${CMAKE_DL_LIBS})
