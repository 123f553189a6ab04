strop_layer(gpu_source USES ir target)
