strop_test(ir ir)
