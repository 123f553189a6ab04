strop_layer(builder USES frontend)
