#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/ir/program.h"
#include "core/support/source.h"

namespace strop {

/// Values for the `{name}` holes of a template.
using Defines = std::map<std::string, std::string>;

/// Complete messages on what is legal but seldom meant, by the name of their def.
using Warnings = std::map<std::string, std::vector<std::string>>;

/// A program for each `def` of index notation, with symbolic sizes. Throws SourceError.
std::vector<Program> parse_notation(const Source& source, const Defines& defines = {});
std::vector<Program> parse_notation(const Source& source, const Defines& defines,
                                    Warnings& warnings);

}  // namespace strop
