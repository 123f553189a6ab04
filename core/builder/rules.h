// The parts of a reducer. These throw InputError for what a reducer cannot be made of.
#pragma once

#include <vector>

#include "core/builder/value.h"
#include "core/ir/reducer.h"

namespace strop::builder {

std::vector<Expr> identities_of(const std::vector<Value>& values);

/// The next accumulators must not be narrowed without a cast.
void require_fit(const std::vector<Value>& values, const std::vector<Type>& accumulators);

std::vector<Expr> rule_of(const std::vector<Value>& values);

/// Keeps an int32 index and a value of `type`: the first NaN, or else the first Min or Max.
Reducer arg_reducer(Op extreme, Type type);

}  // namespace strop::builder
