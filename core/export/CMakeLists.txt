find_library(STROP_FFI ffi REQUIRED)

strop_layer(export USES compile interp self_test
            LINKS nlohmann_json::nlohmann_json ${STROP_FFI} ${CMAKE_DL_LIBS})
