#pragma once

#include "core/ir/program.h"
#include "core/schedule/step.h"

namespace strop {

/// Lets the blocks that threads share follow the program's symbolic sizes. Blocks of 256 rows suit
/// two threads at 512 rows, but at 300 one thread would get 256 and the other 44.
///
/// `tuned` has the values of those sizes at which the steps were chosen: the threads go on dividing
/// each axis as they did there, and blocks still hold whole tiles. The steps must be legal for the
/// program, and so is the result.
Steps with_even_blocks(const Steps& steps, const Program& program, const Sizes& tuned, int threads);

}  // namespace strop
