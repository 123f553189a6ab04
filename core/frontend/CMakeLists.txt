strop_layer(frontend USES ir)

foreach(op IN ITEMS layernorm matmul softmax)
  strop_embed(strop_frontend ${op}_notation ${PROJECT_SOURCE_DIR}/examples/${op}.tc)
endforeach()
