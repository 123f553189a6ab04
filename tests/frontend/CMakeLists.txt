strop_test(frontend frontend interp)
