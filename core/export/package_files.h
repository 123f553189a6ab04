// The files through which build systems find an exported library. They hold no absolute path, so
// the export can be moved.
#pragma once

#include <string>

namespace strop {

/// For `lib/cmake/LIB/LIBConfig.cmake`. It defines the targets `LIB::LIB`, which is shared,
/// and `LIB::LIB_static`.
std::string cmake_config_text(const std::string& library);

/// For `lib/pkgconfig/LIB.pc`.
std::string pkg_config_text(const std::string& library);

}  // namespace strop
