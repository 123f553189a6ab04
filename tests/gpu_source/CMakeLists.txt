strop_test(gpu_source gpu_source)
