// The paths through a body.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/builder/trace.h"

namespace strop::builder {

/// The ways in which control may leave.
struct Exits {
  bool falls_through = true;
  bool breaks = false;
  bool returns = false;

  bool jumps() const { return breaks || returns; }
};

Exits exits(const Statement& statement);
Exits exits(const Body& body);

/// Drops what cannot be reached or used, and moves what follows a branch with one arm that always
/// jumps into its other arm. Most jumps are then the last thing that their body does.
/// Before: the bodies within this one are straightened.
void straighten(Body& body);

/// Calls `visitor` on the returns that leave this body, and so not on those of a Nest in it.
void for_each_return(Body& body, const std::function<void(Return&)>& visitor);

/// Null unless the body is one return.
const Return* sole_return(const Body& body);

/// The values of a body that only branches and returns, as selects. Empty for any other body, and
/// where the selects would be past the limits. Before: every path returns values.
std::optional<std::vector<Value>> as_expressions(const Body& body);

}  // namespace strop::builder
