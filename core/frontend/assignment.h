#pragma once

#include "core/frontend/resolve.h"
#include "core/frontend/scope.h"

namespace strop::notation {

/// Adds a new version of the statement's tensor, and one stage that defines all of its elements:
/// those that the statement leaves alone are copied from the version before.
/// Before: every index has a range. After: the tensor's name means the new version, and the
/// stage's axes start at 0. Throws SourceError.
void add_assignment(const ResolvedStatement& statement, Scope& scope);

}  // namespace strop::notation
