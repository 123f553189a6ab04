strop_layer(tuner USES strategy measure db)
target_compile_definitions(strop_tuner PRIVATE STROP_VERSION="${PROJECT_VERSION}")
