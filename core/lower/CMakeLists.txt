strop_layer(lower USES schedule target)
