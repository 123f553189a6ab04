strop_test(ui ui)
