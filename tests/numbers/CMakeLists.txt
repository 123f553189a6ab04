strop_test(numbers frontend interp compile space)
target_link_libraries(numbers_test PRIVATE ${CMAKE_DL_LIBS})
