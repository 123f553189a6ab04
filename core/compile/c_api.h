// How an exported library looks from C.
#pragma once

#include <string>
#include <vector>

#include "core/compile/library.h"

namespace strop {

/// The C names of one library.
struct LibraryNames {
  std::string library;

  std::string function(const Program& program) const { return library + "_" + program.name; }
  std::string set_threads() const { return library + "_set_threads"; }
  std::string error_string() const { return library + "_error_string"; }
};

/// Throws InputError unless each name that the library would declare is valid in C, and distinct.
void check_names(const std::vector<LibraryKernel>& kernels, const LibraryNames& names);

/// The documented header, for C99 and C++.
std::string header_text(const std::vector<LibraryKernel>& kernels, const Target& target,
                        const LibraryNames& names);

}  // namespace strop
