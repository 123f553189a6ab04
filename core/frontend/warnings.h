// Notation that is legal, but seldom what its author meant.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/frontend/notation.h"

namespace strop {

/// Complete messages, by the name of their def.
using Warnings = std::map<std::string, std::vector<std::string>>;

std::vector<Program> parse_notation(const Source& source, const Defines& defines,
                                    Warnings& warnings);

}  // namespace strop
