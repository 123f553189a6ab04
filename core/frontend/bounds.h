#pragma once

#include <string>
#include <vector>

#include "core/frontend/resolve.h"
#include "core/frontend/scope.h"

namespace strop::notation {

/// Makes sure that the write, and every read under the conditions that guard it, stay in bounds.
/// What cannot be proved becomes a requirement on the sizes, which holds if nothing is accessed.
/// Before: every index has a range. Throws SourceError if no sizes could meet that requirement.
void check_bounds(const ResolvedStatement& statement, Scope& scope);

/// A warning for each index whose range was moved by a read that a condition on that index guards,
/// as in `i > 0 ? X(i - 1) : 0`. The author most likely expected the guard to keep the range whole.
std::vector<std::string> ignored_guards(const ResolvedStatement& statement, const Scope& scope);

}  // namespace strop::notation
