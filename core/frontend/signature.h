#pragma once

#include "core/frontend/scope.h"

namespace strop::notation {

/// Before the first statement: adds the size symbols and the inputs. Throws SourceError.
void declare_inputs(Scope& scope);

/// After the last statement: numbers each tensor's earlier versions, and adds the outputs, checked
/// against their declarations. Throws SourceError.
void declare_outputs(Scope& scope);

}  // namespace strop::notation
