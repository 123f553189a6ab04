// How an exported library looks from C.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/export/library.h"

namespace strop {

/// Whether the function takes packed weights in the place of constant inputs. A GPU's never does.
bool takes_weights(const LibraryKernel& kernel);

/// One argument of an exported function.
struct CArgument {
  enum class Kind : uint8_t { Parameter, Size, Queue, Weights, NewWeights };

  Kind kind;
  size_t position = 0;  ///< Among the program's parameters, or its sizes.
};

/// Those of the kernel's function, in order.
std::vector<CArgument> call_arguments(const LibraryKernel& kernel);

/// Those of the function that packs the program's constant inputs.
std::vector<CArgument> pack_arguments(const Program& program);

/// That of an element in memory: `float`, `uint16_t`.
std::string c_type(Type type);

/// The C names of one library.
struct LibraryNames {
  std::string library;

  std::string function(const LibraryKernel& kernel) const;

  // For a kernel that takes weights: the functions that make and free them, and their type.
  std::string pack(const LibraryKernel& kernel) const { return stem(kernel) + "_pack"; }
  std::string free(const LibraryKernel& kernel) const { return stem(kernel) + "_free"; }
  std::string weights(const LibraryKernel& kernel) const { return stem(kernel) + "_weights"; }

  std::string stem(const LibraryKernel& kernel) const {
    return library + "_" + kernel.program.name;
  }
  std::string set_threads() const { return library + "_set_threads"; }
  std::string set_thread_pool() const { return library + "_set_thread_pool"; }
  std::string error_string() const { return library + "_error_string"; }
};

/// What the library has code for, as `parse_target` reads it: processors, widest first, then GPUs.
std::vector<std::string> target_names(const Library& library);

/// Throws InputError unless each name that the library would declare is valid in C, and distinct.
void check_names(const std::vector<LibraryKernel>& kernels, const LibraryNames& names);

/// The documented header, for C99 and C++.
std::string header_text(const Library& library);

}  // namespace strop
