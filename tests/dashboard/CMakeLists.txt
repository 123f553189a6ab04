# One test, as its cases share a browser and a tuned database. Selenium belongs to Debian's Python.
add_test(NAME Dashboard.InChromium COMMAND /usr/bin/python3 -B -m unittest discover -v -p *_test.py
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(Dashboard.InChromium PROPERTIES
                     ENVIRONMENT "STROP=$<TARGET_FILE:strop>;STROP_LOCKS=" TIMEOUT 900)
