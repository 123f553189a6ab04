#pragma once

#include "core/frontend/resolve.h"
#include "core/frontend/scope.h"

namespace strop::notation {

/// Makes sure that the write, and every read under the conditions that guard it, stay in bounds.
/// What cannot be proved becomes a requirement on the sizes, which holds if nothing is accessed.
/// Before: every index has a range. Throws SourceError if no sizes could meet that requirement.
void check_bounds(const ResolvedStatement& statement, Scope& scope);

}  // namespace strop::notation
