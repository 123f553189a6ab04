strop_layer(cli_commands USES cli_common explain variants server)
