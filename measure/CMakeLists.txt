strop_layer(measure USES compile interp)
