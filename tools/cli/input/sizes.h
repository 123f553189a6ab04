#pragma once

#include <string>
#include <vector>

#include "core/ir/program.h"

namespace strop::cli {

/// The program's size symbols, in the order of its C function.
std::vector<std::string> size_names(const Program& program);

/// The values of several `--size` flags as one shape, for a command that takes only one.
Sizes single_shape(const std::vector<Sizes>& flags);

/// Throws InputError, listing the kernel's sizes, if one of `sizes` is not among them.
void require_known_sizes(const Program& program, const Sizes& sizes);

/// Like require_known_sizes, and also if one of the kernel's is missing.
void require_all_sizes(const Program& program, const Sizes& sizes);

/// As `--size` takes them: `M=128,K=768`. Those named in `order` come first.
std::string format_sizes(const Sizes& sizes, const std::vector<std::string>& order = {});

}  // namespace strop::cli
