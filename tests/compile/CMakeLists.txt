strop_test(compile compile frontend)
