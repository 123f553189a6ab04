#pragma once

#include <map>
#include <string>

namespace strop::emulator {

struct Translation {
  std::string text;  ///< C++ that follows `cuda_on_host.h`. Its lines keep their numbers.
  std::map<std::string, unsigned> kernels;  ///< With the most threads that each allows a block.
};

/// Does for CUDA source what a header cannot. Each `asm` statement becomes a call that interprets
/// its text, and each kernel NAME gains an Entry, `emulated_entry_NAME`. All else stays as it is.
/// Throws Error for shared memory that is not dynamic.
Translation translate(const std::string& source);

}  // namespace strop::emulator
