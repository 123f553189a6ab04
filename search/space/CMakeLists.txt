strop_layer(space USES schedule target)
