strop_layer(variants USES space export tuner)
