strop_layer(space USES lower)
