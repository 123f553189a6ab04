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
function(compile_runtime bitcode)
  cmake_path(GET bitcode STEM folder)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder})
  list(TRANSFORM runtime_sources REPLACE "^.*/(.*)\\.c$" "\\1.bc" OUTPUT_VARIABLE modules)
  add_custom_command(
    OUTPUT ${bitcode}
    COMMAND ${STROP_CLANG} -std=c11 -D_GNU_SOURCE -O2 -fPIC -emit-llvm -c ${runtime_sources} ${ARGN}
            -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=
    COMMAND ${STROP_LLVM_LINK} ${modules} -o ${bitcode}
    WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder}
    DEPENDS ${runtime_sources} ${runtime_headers}
    COMMENT "Compiling ${folder} to bitcode"
    VERBATIM)
endfunction()

set(arm_flags -mno-outline-atomics)  # Or it would call helpers of the compiler's own library.
set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/native_runtime.bc)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  compile_runtime(${bitcode} ${arm_flags})
else()
  compile_runtime(${bitcode})
endif()
strop_embed(strop_codegen native_runtime ${bitcode})

# To export for AArch64, Strop carries a second runtime and the symbol tables of that C library.
# Without the library they are empty, and such an export says what to install.
set(STROP_AARCH64_ROOT /usr/aarch64-linux-gnu CACHE PATH "Holds the AArch64 C library")
set(arm ${CMAKE_CURRENT_BINARY_DIR}/aarch64)
if(EXISTS ${STROP_AARCH64_ROOT}/include/pthread.h AND NOT CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  find_program(STROP_LLVM_IFS llvm-ifs PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
  compile_runtime(${arm}_runtime.bc ${arm_flags} --target=aarch64-linux-gnu -nostdlibinc
                  -idirafter ${STROP_AARCH64_ROOT}/include)
  foreach(library libc libm)
    set(whole ${STROP_AARCH64_ROOT}/lib/${library}.so.6)
    add_custom_command(OUTPUT ${arm}_${library}.so DEPENDS ${whole} VERBATIM
                       COMMAND ${STROP_LLVM_IFS} --strip-undefined --strip-needed
                               --output-elf=${arm}_${library}.so ${whole})
  endforeach()
else()
  set(arm ${CMAKE_CURRENT_BINARY_DIR}/absent)
  foreach(file runtime.bc libc.so libm.so)
    if(NOT EXISTS ${arm}_${file})
      file(TOUCH ${arm}_${file})
    endif()
  endforeach()
endif()
strop_embed(strop_codegen aarch64_runtime ${arm}_runtime.bc)
strop_embed(strop_codegen aarch64_libc ${arm}_libc.so)
strop_embed(strop_codegen aarch64_libm ${arm}_libm.so)
