strop_test(sizes tuner frontend)
target_link_libraries(sizes_test PRIVATE property_trials ${CMAKE_DL_LIBS})
