strop_test(cli_input cli_input)
