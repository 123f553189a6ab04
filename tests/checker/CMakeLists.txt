strop_test(checker measure frontend)
