// How an exported library looks from C.
#pragma once

#include <string>
#include <vector>

#include "core/compile/library.h"

namespace strop {

/// Whether the function takes packed weights in the place of constant inputs. A GPU's never does.
bool takes_weights(const LibraryKernel& kernel);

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
  std::string error_string() const { return library + "_error_string"; }
};

/// What the kernel's function runs on, in a library for `target`, as `parse_target` reads it.
std::string target_name(const LibraryKernel& kernel, Target target);

/// Throws InputError unless each name that the library would declare is valid in C, and distinct.
void check_names(const std::vector<LibraryKernel>& kernels, const LibraryNames& names);

/// The documented header, for C99 and C++.
std::string header_text(const std::vector<LibraryKernel>& kernels, const Target& target,
                        const LibraryNames& names);

}  // namespace strop
