strop_layer(cli_common USES cli_input frontend tuner)
