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

// The code of a function with constant inputs defines two more symbols.

/// A StropKernel that reads the constant inputs alone, and fills its `packed` block.
inline std::string packer_symbol(const std::string& kernel) { return kernel + ".pack"; }

/// `int64_t (const int64_t* sizes)`, which gives `packed_bytes`.
inline std::string packed_bytes_symbol(const std::string& kernel) { return kernel + ".bytes"; }

/// The size of that block, which must start on a cache line. It is a whole number of them.
Index packed_bytes(const Function& function);

}  // namespace strop
