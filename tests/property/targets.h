#pragma once

#include <vector>

#include "core/target/target.h"

namespace strop {

/// The host's target with each vector width and way of masking. The processor stays the host's, so
/// LLVM legalizes what it lacks, and code in the shape of any instruction set runs here.
inline std::vector<Target> vector_shapes(int threads) {
  std::vector<Target> targets;
  for (const int bytes : {16, 32, 64}) {
    for (const Masking masking : {Masking::None, Masking::Loads, Masking::Full}) {
      Target& target = targets.emplace_back(parse_target("cpu", threads));
      target.isa.vector_bytes = bytes;
      target.isa.masking = masking;
    }
  }
  return targets;
}

}  // namespace strop
