strop_layer(cli_tune USES cli_common campaign)
