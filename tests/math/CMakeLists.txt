strop_test(math compile frontend interp)
