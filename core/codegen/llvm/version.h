#pragma once

#include <string>

namespace strop {

/// Of the library that is loaded, which a system's update can change: `19.1.7`.
std::string llvm_version();

}  // namespace strop
