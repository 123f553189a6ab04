// For this folder alone: which trial is a chain's best after a merge.
#pragma once

#include <optional>
#include <string>

#include "db/database.h"

namespace strop {

/// The trials of one workload under one compiler, in one file. Their incumbents form a chain.
struct StoredChain {
  const Database& database;
  RecordId workload = 0;
  std::string compiler;
};

/// It names trials by uid, as it is settled before the destination has them.
struct Succession {
  std::optional<std::string> best;
  std::optional<std::string> challenger;
  bool best_is_new = false;
  /// The source has closed a search since it learnt of the destination's winner, so its word on
  /// who is owed a rematch is the later one.
  bool source_is_ahead = false;
};

/// Call it before any of the source's trials are copied.
Succession settle_succession(const StoredChain& destination, const StoredChain& source);

/// Call it after they all are. It writes nothing if the file agrees already.
void enact(const Succession& succession, const StoredChain& destination);

}  // namespace strop
