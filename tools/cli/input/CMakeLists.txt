strop_layer(cli_input USES ui)
