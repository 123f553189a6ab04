strop_layer(compile USES lower codegen gpu_source runtime
            LINKS nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
