#pragma once

#include <cstdint>
#include <string>

#include "core/ir/function.h"
#include "core/target/target.h"

namespace strop {

enum class CodeFormat : uint8_t { LlvmIr, Assembly, Object };

/// Position-independent code that defines the StropKernel `symbol`, with hidden visibility.
/// It refers to nothing outside itself but libm and libc's memset and memcpy.
std::string emit_kernel(const Function& function, const Target& target, const std::string& symbol,
                        CodeFormat format);

}  // namespace strop
