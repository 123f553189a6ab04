strop_test(dsl_language api)
