strop_test(strategy strategy)
