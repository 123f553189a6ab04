strop_test(interp interp frontend)
