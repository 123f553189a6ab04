strop_test(property frontend measure space)
