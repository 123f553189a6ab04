#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/ir/program.h"
#include "core/support/source.h"

namespace strop {

/// Values for the `{name}` holes of a template.
using Defines = std::map<std::string, std::string>;

/// A program for each `def` of index notation, with symbolic sizes. Throws SourceError.
std::vector<Program> parse_notation(const Source& source, const Defines& defines = {});

}  // namespace strop
