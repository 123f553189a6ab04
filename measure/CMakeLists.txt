add_subdirectory(vendor)
strop_layer(measure USES compile interp vendor)
