strop_test(schedule frontend schedule)
