#pragma once

#include <cstdint>
#include <deque>
#include <set>
#include <string>

#include "measure/compile_pool.h"
#include "search/tuner/history.h"
#include "search/tuner/tuner.h"

namespace strop {

/// The workers that compile for a request, on as many cores as it allows.
CompilePool make_compile_pool(const TuneRequest& request, Pulse pulse);

/// Proposals on their way through the compilers, first in, first out.
///
/// A compile would disturb a timing on the same processor, so candidates go in batches: all are
/// compiled, and then all are timed. Beside a CUDA device the compilers never stop.
class CandidateQueue {
 public:
  /// With neither code nor a failure, it is the twin of a trial that is in the history by now.
  struct Item {
    TrialRecord trial;
    Build build;
  };

  /// The pool must have no other work while it has any of the queue's.
  CandidateQueue(CompilePool& compilers, const TrialHistory& history, const Target& target);

  int64_t size() const { return std::ssize(waiting_); }

  /// The size to fill it to, before the next `pop`.
  int64_t wanted_size() const;

  /// `trial` has the text of the steps.
  void push(TrialRecord trial, const Steps& steps);

  /// Afterwards a kernel may be timed. The item must join the history before the next `pop`.
  Item pop();

  /// Waits for all the builds, which leaves the pool free for other work until the next `push`.
  void collect();

  void clear();

 private:
  struct Waiting {
    Item item;
    bool in_pool = false;  ///< Never, if one ahead of it has the same schedule.
  };

  void take_build(Waiting& waiting);
  bool claim(const std::string& digest);

  CompilePool& compilers_;
  const TrialHistory& history_;
  bool overlaps_timing_;
  std::deque<Waiting> waiting_;
  std::set<std::string> claimed_;  ///< The digests of code that is compiled, but not yet a trial's.
};

}  // namespace strop
