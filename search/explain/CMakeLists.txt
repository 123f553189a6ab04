strop_layer(explain USES tuner)
