strop_test(runtime runtime)
