// How an exported library looks from C.
#pragma once

#include <string>
#include <vector>

#include "core/compile/library.h"

namespace strop {

/// The C names of one library.
struct LibraryNames {
  std::string library;

  std::string function(const LibraryKernel& kernel) const;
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
