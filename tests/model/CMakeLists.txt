strop_test(model explain frontend)
