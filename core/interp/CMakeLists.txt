strop_layer(interp USES ir)
