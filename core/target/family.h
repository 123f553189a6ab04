// How the instruction sets of one architecture relate.
#pragma once

#include <string>
#include <vector>

#include "core/target/target.h"

namespace strop {

/// With its extensions, as in `avx512+vnni`.
std::string full_name(const Isa& isa);

/// Whether every processor that has `outer` has `inner`.
bool includes(const Isa& outer, const Isa& inner);

/// The one that every processor of the architecture has.
Isa baseline_of(const Isa& isa);

/// Whether `isa` is a baseline with narrower vectors than `other`. Few processors are left to it.
bool is_baseline_below(const Isa& isa, const Isa& other);

/// Each once, and before all that it includes.
std::vector<Isa> widest_first(std::vector<Isa> isas);

}  // namespace strop
