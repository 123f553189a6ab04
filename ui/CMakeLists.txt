strop_layer(ui USES db)
