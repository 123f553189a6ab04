strop_layer(target USES ir)
