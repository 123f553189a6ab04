strop_test(codegen frontend compile space)
