strop_test(ops frontend compile space)
