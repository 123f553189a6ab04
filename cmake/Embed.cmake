# strop_embed(TARGET FUNCTION FILE)
#
# Compiles the bytes of FILE into TARGET, as `std::string_view strop::FUNCTION()`.
function(strop_embed target function file)
  cmake_path(ABSOLUTE_PATH file)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded_${function}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include <string_view>
asm(".pushsection .rodata\n.balign 16\n"
    "strop_@function@_begin: .incbin \"@file@\"\n"
    "strop_@function@_end:\n.popsection");
extern "C" __attribute__((visibility("hidden")))
const char strop_@function@_begin[], strop_@function@_end[];
namespace strop {
std::string_view @function@() { return {strop_@function@_begin, strop_@function@_end}; }
}
]])
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${file})
  target_sources(${target} PRIVATE ${source})
endfunction()
