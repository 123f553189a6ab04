# The programs in the archive that tools/gpu-check makes.
find_package(CLI11 REQUIRED)
find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)

# The layers name the shared LLVM, which is dropped when nothing is left for it to define. Drivers
# bring their own LLVM into the process, and must not see this one. The old kind of run path
# also serves the libraries of a library that is opened later.
function(make_portable program)
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/no_exports.map)
  target_link_options(${program} PRIVATE LINKER:--as-needed LINKER:--gc-sections
                                         LINKER:--version-script=${exports} LINKER:--strip-all
                                         LINKER:--disable-new-dtags)
  set_target_properties(${program} PROPERTIES BUILD_WITH_INSTALL_RPATH ON
                                              INSTALL_RPATH "$ORIGIN/../lib"
                                              LINK_DEPENDS ${exports})
endfunction()

add_executable(strop_peers main.cpp by_hand.cpp clblast.cpp cublas.cpp other_process.cpp)
target_include_directories(strop_peers PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(strop_peers PRIVATE strop_cli_input strop_frontend strop_measure strop_ui
                                          ${CMAKE_DL_LIBS})
make_portable(strop_peers)

# `strop` again, from the same objects, with LLVM inside.
add_executable(strop_static EXCLUDE_FROM_ALL absent.cpp arc4random.c $<TARGET_OBJECTS:strop>)
target_include_directories(strop_static SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
make_portable(strop_static)

file(GLOB llvm_archives ${LLVM_LIBRARY_DIR}/libLLVM*.a)
set(absent_targets ${LLVM_TARGETS_TO_BUILD})
list(REMOVE_ITEM absent_targets X86 AArch64)
foreach(absent IN LISTS absent_targets)
  list(FILTER llvm_archives EXCLUDE REGEX "/libLLVM${absent}")
  foreach(part Target TargetInfo TargetMC AsmPrinter AsmParser)
    target_link_options(strop_static PRIVATE
                        LINKER:--defsym=LLVMInitialize${absent}${part}=strop_absent_target)
  endforeach()
endforeach()

# The archives come first, so that lld prefers them to the shared library.
get_target_property(layers strop LINK_LIBRARIES)
target_link_libraries(strop_static PRIVATE ${llvm_archives} ${layers})
