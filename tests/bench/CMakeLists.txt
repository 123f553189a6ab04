add_test(NAME BenchmarkDriver COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_driver.py)
set_tests_properties(BenchmarkDriver PROPERTIES
                     ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tools/bench)
