strop_layer(campaign USES tuner)
