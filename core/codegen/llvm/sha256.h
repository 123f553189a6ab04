#pragma once

#include <string>
#include <string_view>

namespace strop {

/// As `sha256sum` prints it. It lies in this layer because LLVM computes it.
std::string sha256(std::string_view bytes);

}  // namespace strop
