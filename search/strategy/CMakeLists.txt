strop_layer(strategy USES space model)
