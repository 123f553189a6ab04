find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)

strop_layer(codegen USES ir target runtime LINKS LLVM)
target_include_directories(strop_codegen SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
