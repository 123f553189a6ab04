#pragma once

#include <vector>

#include "core/frontend/ast.h"
#include "core/frontend/notation.h"
#include "core/support/source.h"

namespace strop::notation {

/// The syntax of a source's defs, of which there is at least one. Throws SourceError.
std::vector<Def> parse_defs(const Source& source, const Defines& defines);

}  // namespace strop::notation
