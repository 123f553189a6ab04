#pragma once

#include "search/space/scrambler.h"

namespace strop {

/// The same game as for a processor, with a GPU's steps. What it returns lowers.
Steps scramble_for_gpu(const Program& program, const Target& target, Dice& dice);

}  // namespace strop
