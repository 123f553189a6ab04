find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
find_package(ZLIB REQUIRED)
find_library(STROP_LLD_ELF lldELF HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
find_library(STROP_LLD_COMMON lldCommon HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
find_library(STROP_ZSTD zstd REQUIRED)
find_program(STROP_CLANG clang PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_program(STROP_LLVM_LINK llvm-link PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)

strop_layer(codegen USES ir target runtime
            LINKS ${STROP_LLD_ELF} ${STROP_LLD_COMMON} LLVM ZLIB::ZLIB ${STROP_ZSTD} ${CMAKE_DL_LIBS})
target_include_directories(strop_codegen SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})

# Each exported library gets a copy of the runtime, which Strop carries as bitcode. It is compiled
# by LLVM's own clang with none of this build's flags: it runs on other machines, unsanitized.
set(runtime ${PROJECT_SOURCE_DIR}/core/runtime)
file(GLOB runtime_sources CONFIGURE_DEPENDS ${runtime}/*.c ${runtime}/export/*.c)
file(GLOB runtime_headers CONFIGURE_DEPENDS ${runtime}/*.h)
list(TRANSFORM runtime_sources REPLACE "^.*/(.*)\\.c$" "\\1.bc" OUTPUT_VARIABLE runtime_modules)
set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/whole_runtime.bc)
add_custom_command(
  OUTPUT ${bitcode}
  BYPRODUCTS ${runtime_modules}
  COMMAND ${STROP_CLANG} -std=c11 -D_GNU_SOURCE -O2 -fPIC -emit-llvm -c ${runtime_sources}
          $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},aarch64>:-mno-outline-atomics>
          -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=
  COMMAND ${STROP_LLVM_LINK} ${runtime_modules} -o ${bitcode}
  DEPENDS ${runtime_sources} ${runtime_headers}
  COMMENT "Compiling the runtime to bitcode"
  COMMAND_EXPAND_LISTS VERBATIM)
strop_embed(strop_codegen runtime_bitcode ${bitcode})
