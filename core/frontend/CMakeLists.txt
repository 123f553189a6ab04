strop_layer(frontend USES ir)
