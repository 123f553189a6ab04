#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tools/bench/contender.h"
#include "tools/bench/cores.h"

namespace strop::bench {

struct PeerResult {
  std::string route;
  double ratio = 0;  ///< Its time over Strop's: above 1, Strop is faster.
};

struct Comparison {
  double seconds = 0;  ///< Of one call of Strop's kernel.
  std::string note;
  std::map<std::string, PeerResult> peers;  ///< Those that offer the operation, by name.
};

/// Checks that all answers agree, finds each peer's fastest route, and times those beside Strop for
/// about `seconds`. Throws Error if an answer differs.
Comparison compare(const Case& item, const Contender& strop,
                   const std::vector<std::unique_ptr<Contender>>& peers, const Cores& cores,
                   double seconds);

/// The seconds that Strop's pool adds to a loop in which each thread has a few microseconds' work.
/// With no work at all, the caller would take the shares back and nothing would fork.
double fork_and_join_seconds(const Cores& cores, double seconds);

}  // namespace strop::bench
