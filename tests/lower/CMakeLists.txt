strop_test(lower frontend lower)
