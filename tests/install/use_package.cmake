# Installs BUILD under WORK, moves it, and builds and runs EXAMPLE against it with COMPILER.
function(run)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "`${ARGN}` gave ${status}:\n${output}")
  endif()
  set(output "${output}" PARENT_SCOPE)
endfunction()

function(expect pattern)
  if(NOT output MATCHES "${pattern}")
    message(FATAL_ERROR "expected `${pattern}` in:\n${output}")
  endif()
endfunction()

file(REMOVE_RECURSE ${WORK})
run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${WORK}/first)
set(prefix "${WORK}/moved here")
file(RENAME ${WORK}/first ${prefix})

run(${prefix}/${BINDIR}/strop ops)
expect("matmul")

run(${NM} --dynamic --defined-only --demangle ${prefix}/${LIBDIR}/libstrop.so)
expect("strop::dsl::tune")
string(REGEX REPLACE "[0-9a-f]+ . ([a-z ]+ for )?strop::dsl::[^\n]*\n" "" output "${output}")
expect("^$")

run(${CMAKE_COMMAND} -S ${EXAMPLE} -B ${WORK}/build -G ${GENERATOR} -DCMAKE_PREFIX_PATH=${prefix}
    -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_NO_SYSTEM_FROM_IMPORTED=ON
    "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Wpedantic -Werror -fvisibility=hidden ${FLAGS}")
run(${CMAKE_COMMAND} --build ${WORK}/build)
run(${WORK}/build/row_norms)
expect("norms: 5 13 17\n[^\n]*row_norms.cpp:[0-9]+:[0-9]+: error: cannot call `row_norms`")

# It was the moved program that tuned, and its absence is explained.
file(REMOVE ${prefix}/${BINDIR}/strop)
execute_process(COMMAND ${WORK}/build/row_norms ERROR_VARIABLE output OUTPUT_QUIET)
expect("tuning needs the program [^\n]*/moved here/${BINDIR}/strop")
file(REMOVE_RECURSE ${WORK})
