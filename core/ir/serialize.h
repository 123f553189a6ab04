#pragma once

#include <string>
#include <string_view>

#include "core/ir/program.h"

namespace strop {

/// The whole program as versioned text. Equal programs give equal text.
std::string serialize(const Program& program);

/// Throws InputError if the text is damaged or of a newer format.
Program deserialize_program(std::string_view text);

/// A digest that programs share when they differ only in names.
std::string structure_digest(const Program& program);

}  // namespace strop
