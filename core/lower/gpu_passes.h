#pragma once

#include "core/ir/facts.h"
#include "core/ir/function.h"
#include "core/target/gpu.h"

namespace strop {

/// Gives the copies of whole tensors launches of their own. After: no loop is outside a launch.
Stmt launch_copies(const Stmt& stmt, const Gpu& gpu, Function& function);

/// Moves each condition that encloses a barrier onto the stretches between the barriers.
Stmt unguard_barriers(Launch launch);

/// After: a serial loop that has a barrier also ends each iteration with one. PoCL drops the guards
/// of threads between a loop's last barrier and its end.
Stmt end_loops_at_barriers(const Stmt& stmt);

/// As `version_tails`, but no barrier ends up in a branch: each stretch between them asks once
/// whether all of its tiles are full.
Stmt version_between_barriers(const Stmt& stmt, const Facts& facts);

/// Leaves to the first block or thread along a dimension what no loop shares out along it.
/// Before: simplified for the last time, as that drops loops of one iteration.
Stmt guard_idle_threads(const Stmt& stmt, Function& function);

/// Settles where each buffer of a launch lies. A thread's own is private if it is small, and else a
/// part of a device buffer. Throws InputError for shared memory or a grid past the device's limits.
Stmt assign_memory(const Stmt& stmt, const Gpu& gpu, Function& function);

/// Moves the consecutive loads and stores of each full vector loop in words of up to 16 bytes.
/// Before: memory is assigned.
Stmt widen_accesses(const Stmt& stmt, Function& function);

bool has_barrier(const Stmt& stmt);

/// Rebuilds the launches, which are all outside any loop.
Stmt map_launches(const Stmt& stmt, const std::function<Stmt(const Launch&)>& map);

}  // namespace strop
