#pragma once

#include <string>
#include <vector>

#include "core/target/target.h"

namespace strop {

/// The processor's marketing name.
std::string host_cpu_name();

Caches host_caches();

/// The cores in this process's affinity mask, with one thread of each physical core first.
std::vector<int> host_cores();

/// Whether this machine executes code for `isa`.
bool host_runs(const Isa& isa);

}  // namespace strop
