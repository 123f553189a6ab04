# Compiles one #include with the include path of a layer, to show what the layer can reach.
function(test_include name layer header)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "#include \"${header}\"\n")
  add_test(NAME Layers.${name} COMMAND_EXPAND_LISTS
           COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only ${source}
                   "-I$<JOIN:$<TARGET_PROPERTY:strop_${layer},INCLUDE_DIRECTORIES>,;-I>")
endfunction()

function(test_include_fails name layer header)
  test_include(${name} ${layer} ${header})
  set_tests_properties(Layers.${name} PROPERTIES
                       PASS_REGULAR_EXPRESSION "${header}(' file not found|: No such file)")
endfunction()

test_include(ReachWhatTheyUse compile core/ir/type.h)
test_include_fails(KeepTheIrFromSchedules ir core/schedule/step.h)
test_include_fails(KeepTheRuntimeFromTheCompiler runtime core/support/error.h)
test_include_fails(KeepTheReferenceFromTheBackEnd interp core/codegen/llvm/emit.h)
test_include_fails(KeepExportsFromTheTuner tuner core/export/library.h)
test_include_fails(KeepLlvmInTheBackEnd compile llvm/IR/Module.h)

add_test(NAME Layers.ShareNoTypeName
         COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/unique_types.py)
