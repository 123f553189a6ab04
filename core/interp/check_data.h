#pragma once

#include "core/interp/evaluator.h"

namespace strop::interp {

/// Evaluates enough of every stage to throw any DataError that the inputs lead to, whether or not
/// an output needs the element.
void check_data(Evaluator& evaluator);

}  // namespace strop::interp
