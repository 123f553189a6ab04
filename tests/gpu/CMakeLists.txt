strop_test(gpu)
target_link_libraries(gpu_test PRIVATE emulator property_trials test_devices)
