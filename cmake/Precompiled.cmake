# Parsing the standard library is much of each source's compile time, so it is done once. clang-tidy
# reads the sources without it, and so still finds a missing include.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/precompiled.cpp CONTENT "")
add_library(strop_precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(strop_precompiled PRIVATE fmt::fmt)
target_precompile_headers(strop_precompiled PRIVATE
  <algorithm> <array> <bit> <chrono> <cmath> <filesystem> <functional> <limits> <map> <memory>
  <numeric> <optional> <ranges> <set> <span> <string> <unordered_map> <variant> <vector>
  <fmt/core.h>)

function(strop_use_precompiled target)
  target_precompile_headers(${target} REUSE_FROM strop_precompiled)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.c$")
  set_source_files_properties(${sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endfunction()
