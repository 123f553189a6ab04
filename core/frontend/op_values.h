// The kinds of value that an op's parameters take.
#pragma once

#include <optional>
#include <string>

#include "core/frontend/notation.h"
#include "core/ir/type.h"

namespace strop::notation {

/// What a kind takes, in words.
std::string describe_kind(const std::string& kind);

/// The notation that `value` stands for, if it is of that kind. `earlier` has that of the
/// parameters before it.
std::optional<std::string> notation_of(const std::string& value, const std::string& kind,
                                       const Defines& earlier);

/// The type that an op computes in, given that of its elements.
Type wide_type(Type element);

}  // namespace strop::notation
