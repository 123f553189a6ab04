#pragma once

#include <string>
#include <vector>

#include "core/ir/program.h"

namespace strop {

/// The program's size symbols, in the order of its C function.
std::vector<std::string> size_names(const Program& program);

/// As `--size` takes them: `M=128,K=768`. Those named in `order` come first.
std::string format_sizes(const Sizes& sizes, const std::vector<std::string>& order = {});

}  // namespace strop
