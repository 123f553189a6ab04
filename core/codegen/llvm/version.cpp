#include "core/codegen/llvm/version.h"

#include <fmt/core.h>
#include <llvm-c/Core.h>

namespace strop {

std::string llvm_version() {
  unsigned major = 0;
  unsigned minor = 0;
  unsigned patch = 0;
  LLVMGetVersion(&major, &minor, &patch);
  return fmt::format("{}.{}.{}", major, minor, patch);
}

}  // namespace strop
