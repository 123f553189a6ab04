#include "core/compile/version.h"

#include <fmt/core.h>

#include <string_view>

#include "core/support/text.h"

namespace strop {

std::string_view compiler_checksums();  // Embedded by the build.

std::string strop_version() {
  return fmt::format("Strop {}+{:.8}", STROP_VERSION, digest(compiler_checksums()));
}

}  // namespace strop
