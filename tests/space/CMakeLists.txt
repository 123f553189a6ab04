strop_test(space frontend lower strategy)
