#pragma once

#include <functional>

#include "tests/property/trial.h"

namespace strop {

/// Drops steps and lowers sizes and threads until no such change leaves a legal case that `fails`.
PropertyCase shrink(PropertyCase failing, const std::function<bool(const PropertyCase&)>& fails);

}  // namespace strop
