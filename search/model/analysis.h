// What a schedule asks of the machine. The estimate, the features and `explain` all read this.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "core/ir/program.h"
#include "core/schedule/step.h"
#include "core/target/target.h"

namespace strop {

// Every count is for one call: the busiest thread's on a processor, and all the threads' on a GPU.

/// What a loop's own statements execute. Unrolled and vector loops are part of the loop round them.
struct LoopWork {
  double runs = 0;
  double iterations = 0;
  double unroll = 1;

  double vector_operations = 0;  ///< A costly one counts as many.
  double scalar_operations = 0;
  double loads = 0;
  double stores = 0;
  double scattered = 0;  ///< What accesses cost besides, when their lanes are not side by side.
  double masked = 0;     ///< Loads and stores of partial vectors.
  double prefetches = 0;
  double chain = 0;      ///< Operations that each wait for the last, along an accumulator.
  double registers = 0;  ///< That it needs at once.
  double busy = 1;       ///< The share of the threads that have work.

  double shared_words = 0;  ///< Read from or written to a GPU's shared memory.
  double barriers = 0;
  int launch = -1;  ///< A position in `Analysis::launches`.

  double operations() const { return vector_operations + scalar_operations; }
  double instructions() const { return operations() + loads + stores + scattered + prefetches; }
};

/// What a cache fetches from the levels behind it.
struct Traffic {
  double bytes = 0;
  double written_bytes = 0;     ///< Those that must go back.
  double prefetched_bytes = 0;  ///< Those of buffers that the code prefetches.
  double streams = 0;           ///< Stretches of consecutive lines.
};

inline constexpr size_t kCacheLevels = 3;

/// The data that one iteration of a loop touches, on average.
struct LoopFootprint {
  std::string loop;
  int64_t trips = 0;  ///< At most.
  double bytes = 0;
};

struct LaunchShape {
  std::string name;
  int64_t blocks = 0;
  int64_t threads = 0;  ///< In a block.
  int64_t shared_bytes = 0;
};

struct Analysis {
  std::vector<LoopWork> loops;                ///< The busiest first. Never empty.
  std::array<Traffic, kCacheLevels> traffic;  ///< Into L1, L2 and L3, with warm caches.
  std::vector<LoopFootprint> footprints;      ///< Round the busiest loop, outermost first.
  std::vector<LaunchShape> launches;
  double forks = 0;  ///< Of parallel loops.

  double total(double LoopWork::* count) const;
};

/// The caches that the analysis assumes. A GPU's are typical ones, and it has no third.
Caches modelled_caches(const Target& target);

/// For a fully specialized program. Throws InputError if the schedule is illegal.
Analysis analyze(const Program& program, const Steps& steps, const Target& target);

}  // namespace strop
