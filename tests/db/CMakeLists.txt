strop_test(db db)
