strop_layer(cli_slurm USES cli_tune LINKS nlohmann_json::nlohmann_json)
