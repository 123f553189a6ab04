strop_test(tuner tuner frontend)
target_link_libraries(tuner_test PRIVATE scripted_worker_path)
