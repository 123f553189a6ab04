#pragma once

#include "core/ir/program.h"
#include "core/target/target.h"

namespace strop {

/// The instruction set without the usual extensions, if no schedule of the program can use them.
/// Its records then hold, and its library runs, on processors with and without.
Isa isa_for(const Program& program, Isa isa);

}  // namespace strop
