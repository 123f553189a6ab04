strop_layer(schedule USES ir)
