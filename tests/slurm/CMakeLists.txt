# One test, as its cases share a cluster.
add_test(NAME Slurm.OnOneNode COMMAND /usr/bin/python3 -B -m unittest -v slurm_test
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(Slurm.OnOneNode PROPERTIES TIMEOUT 900 ENVIRONMENT
                     "STROP=$<TARGET_FILE:strop>;STROP_SLURM_ROOT=${PROJECT_SOURCE_DIR}/build/slurm")
